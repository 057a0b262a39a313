"""How well stars are predicted for ratings that came later."""

import numpy as np

from core.arrays import Array
from recommend.stars.fitting import latest_ratings
from recommend.stars.model import RatingModel
from runs.scoring import root_mean_square
from search.neighbours import Scores

_MOST_CASES = 2000
_FEWEST_CASES = 30


def star_errors(subject: str, model: RatingModel, earlier: Array, later: Array) -> dict[str, float]:
    """`model` is fitted on the earlier steps."""
    known, cases = latest_ratings(earlier), latest_ratings(later)
    cases = cases[cases.shopper.isin(known.shopper)].tail(_MOST_CASES)
    if len(cases) < _FEWEST_CASES:
        return {}
    items, stars = cases["item"].to_numpy(), cases.stars.to_numpy()
    positions = cases.groupby("shopper").indices
    predicted = np.zeros(len(cases))
    for shopper, own in known[known.shopper.isin(cases.shopper)].groupby("shopper"):
        rated = Scores(own["item"].to_numpy(), own.stars.to_numpy())
        predicted[positions[shopper]] = model.predict(rated, items[positions[shopper]])
    return {
        f"RMSE of {subject} stars, by SVD and KNN": root_mean_square(predicted - stars),
        f"RMSE of {subject} stars, by the mean rating": root_mean_square(model.mean - stars),
    }
