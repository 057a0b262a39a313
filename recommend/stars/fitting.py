"""Fits the predictor of stars."""

import numpy as np

from core.arrays import Array
from recommend.stars.model import NO_RATINGS, RatingModel
from recommend.stars.ratings import latest_ratings


def fit_ratings(steps: Array) -> RatingModel:
    if np.isnan(steps["stars"]).all():
        return NO_RATINGS
    from recommend.stars.factorising import factorise  # with scipy and scikit-learn

    return factorise(latest_ratings(steps))
