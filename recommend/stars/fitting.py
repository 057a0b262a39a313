"""Fits the predictor of stars. For training only: it imports scikit-surprise."""

import numpy as np
import pandas as pd
import surprise
from scipy import sparse

from core.arrays import Array
from recommend.stars import settings
from recommend.stars.model import NO_RATINGS, RatingModel
from search.neighbours import SparseRows
from search.similarity import nearest


def latest_ratings(steps: Array) -> pd.DataFrame:
    rated = pd.DataFrame(steps[~np.isnan(steps["stars"])])
    return rated.drop_duplicates(["shopper", "item"], keep="last")


def fit_ratings(steps: Array) -> RatingModel:
    ratings = latest_ratings(steps)
    if ratings.empty:
        return NO_RATINGS
    size = int(ratings["item"].max()) + 1
    biases, factors = np.zeros(size, np.float32), np.zeros((size, settings.FACTORS), np.float32)
    columns = ratings[["shopper", "item", "stars"]]
    data = surprise.Dataset.load_from_df(columns, surprise.Reader()).build_full_trainset()
    svd = surprise.SVD(
        n_factors=settings.FACTORS,
        n_epochs=settings.EPOCHS,
        reg_all=settings.REGULARISATION,
        init_std_dev=0.02,
        random_state=0,
    ).fit(data)
    ids = [int(data.to_raw_iid(inner)) for inner in data.all_items()]
    biases[ids], factors[ids] = svd.bi, svd.qi
    return RatingModel(float(data.global_mean), biases, factors, _neighbours(ratings, size))


def _neighbours(ratings: pd.DataFrame, size: int) -> SparseRows:
    """surprise's own KNN is dense: 5 GB for 12,000 products."""
    ratings = ratings.groupby("shopper").tail(200)
    shoppers = pd.factorize(ratings.shopper)[0]
    shape = shoppers.max() + 1, size
    matrix = sparse.csr_matrix((np.ones(len(ratings)), (shoppers, ratings["item"])), shape)
    by_shopper = sparse.diags(matrix.getnnz(axis=1) ** -0.25)
    scaled = by_shopper @ matrix @ sparse.diags((matrix.getnnz(axis=0) + 1) ** -0.5)
    return SparseRows.of(nearest(scaled.T, scaled, settings.NEIGHBOURS))
