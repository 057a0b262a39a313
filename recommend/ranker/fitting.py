"""Fits the recommender's tables and its SVDs from frames of what shoppers did."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from core.arrays import Array, Floats
from recommend.baskets import bought_together
from recommend.ranker.recommender import STRENGTHS, Recommender, rating_strength
from recommend.ranker.settings import RecommendSettings
from recommend.stars.fitting import fit_ratings
from search.neighbours import SparseRows
from search.similarity import nearest, strongest

# Pairs grow with the square of a shopper's history, and a crawler's has no end.
_PRODUCTS_PER_SHOPPER = 200
_SECONDS_A_DAY = 86_400


def frame(steps: Array) -> pd.DataFrame:
    return pd.DataFrame(steps).assign(strength=STRENGTHS[steps["act"]])


def fit_recommender(steps: Array, settings: RecommendSettings) -> Recommender:
    interests = _interests(frame(steps))
    size = int(steps["item"].max(initial=0)) + 1
    # Not from the very newest event, or one fresh view would age a whole imported history.
    age = (interests.time.quantile(0.99) - interests.time).clip(lower=0) / _SECONDS_A_DAY
    recency = settings.lasting_share + 0.5 ** (age / settings.trend_half_life_days)
    return Recommender(
        settings,
        follows=_follows(interests, size, settings),
        together=_cosine_neighbours(interests, size, settings),
        trend=np.bincount(interests["item"], interests.strength * recency, size).astype(np.float32),
        baskets=bought_together(steps, size),
        ratings=fit_ratings(steps),
    )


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
