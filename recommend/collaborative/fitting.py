"""Fits the recommender's tables and its SVDs from frames of what shoppers did."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import surprise
from scipy import sparse

from core.arrays import Floats
from recommend.collaborative.ratings import NO_RATINGS, RatingModel
from recommend.collaborative.recommender import Recommender, rating_strength
from recommend.collaborative.settings import RecommendSettings
from search.neighbours import SparseRows
from search.similarity import nearest, strongest

# Pairs grow with the square of a shopper's history, and a crawler's has no end.
_PRODUCTS_PER_SHOPPER = 200
_SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Behaviour:
    """Frames in time order, with the columns shopper, item, time (seconds), stars and strength.

    `products` has a row for each event or review; `shops` has one for each rating of a shop.
    """

    products: pd.DataFrame
    shops: pd.DataFrame


def latest_ratings(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows.stars.notna()].drop_duplicates(["shopper", "item"], keep="last")


def fit_recommender(behaviour: Behaviour, settings: RecommendSettings) -> Recommender:
    interests = _interests(behaviour.products)
    size = _size(behaviour.products)
    # Not from the very newest event, or one fresh view would age a whole imported history.
    age = (interests.time.quantile(0.99) - interests.time).clip(lower=0) / _SECONDS_A_DAY
    recency = settings.lasting_share + 0.5 ** (age / settings.trend_half_life_days)
    return Recommender(
        settings,
        follows=_follows(interests, size, settings),
        together=_cosine_neighbours(interests, size, settings),
        trend=np.bincount(interests["item"], interests.strength * recency, size).astype(np.float32),
        product_ratings=fit_ratings(latest_ratings(behaviour.products), settings),
        shop_ratings=fit_ratings(latest_ratings(behaviour.shops), settings),
    )


def fit_ratings(ratings: pd.DataFrame, settings: RecommendSettings) -> RatingModel:
    if ratings.empty:
        return NO_RATINGS
    size = _size(ratings)
    biases, factors = np.zeros(size, np.float32), np.zeros((size, settings.factors), np.float32)
    columns = ratings[["shopper", "item", "stars"]]
    data = surprise.Dataset.load_from_df(columns, surprise.Reader()).build_full_trainset()
    svd = surprise.SVD(
        n_factors=settings.factors,
        n_epochs=settings.epochs,
        reg_all=settings.regularisation,
        init_std_dev=0.02,
        random_state=0,
    ).fit(data)
    ids = [int(data.to_raw_iid(inner)) for inner in data.all_items()]
    biases[ids], factors[ids] = svd.bi, svd.qi
    # surprise's own KNN is dense: 5 GB for 12,000 products.
    neighbours = _cosine_neighbours(ratings.assign(strength=1.0), size, settings)
    return RatingModel(float(data.global_mean), biases, factors, neighbours)


def _size(rows: pd.DataFrame) -> int:
    return int(rows["item"].to_numpy().max(initial=0)) + 1


def _interests(rows: pd.DataFrame) -> pd.DataFrame:
    """Each shopper's products in the order first met, weighed as `history_of` weighs them."""
    pairs = rows.groupby(["shopper", "item"], sort=False, as_index=False).agg(
        time=("time", "last"), strength=("strength", "max"), stars=("stars", "last")
    )
    stars = pairs.stars.to_numpy()
    pairs["strength"] = np.where(np.isnan(stars), pairs.strength, rating_strength(stars))
    return pairs[pairs.strength > 0].sort_values("shopper", kind="stable")


def _follows(interests: pd.DataFrame, size: int, settings: RecommendSettings) -> SparseRows:
    shoppers, items = interests.shopper.to_numpy(), interests["item"].to_numpy()
    strengths = interests.strength.to_numpy(np.float32)
    counts = sparse.csr_matrix((size, size), dtype=np.float32)
    for gap in range(1, settings.sequence_window + 1):
        later = gap + np.flatnonzero(shoppers[gap:] == shoppers[:-gap])
        weights = strengths[later] * settings.sequence_decay ** (gap - 1)
        counts += sparse.csr_matrix((weights, (items[later - gap], items[later])), (size, size))
    # Without damping, a best-seller in the history would drown everything else in it.
    damping = _diagonal((np.bincount(items, minlength=size) + 1.0) ** -0.5)
    both_ways = damping @ (counts + settings.backward_share * counts.T)
    return SparseRows.of(strongest(both_ways, 2 * settings.neighbours))


def _cosine_neighbours(rows: pd.DataFrame, size: int, settings: RecommendSettings) -> SparseRows:
    rows = rows.groupby("shopper").tail(_PRODUCTS_PER_SHOPPER)
    shoppers = pd.factorize(rows.shopper)[0]
    shape = shoppers.max(initial=0) + 1, size
    matrix = sparse.csr_matrix((rows.strength, (shoppers, rows["item"])), shape)
    # Someone who takes everything says less about any one pair.
    by_shopper = _diagonal(np.maximum(matrix.getnnz(axis=1), 1) ** -0.25)
    by_item = _diagonal((np.asarray(matrix.power(2).sum(axis=0)).ravel() + 1) ** -0.5)
    scaled = by_shopper @ matrix @ by_item
    return SparseRows.of(nearest(scaled.T, scaled, settings.neighbours))


def _diagonal(values: Floats) -> Any:
    return sparse.diags(values.astype(np.float32))
