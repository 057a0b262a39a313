"""What the signals are fitted on. For training only: it imports scipy and scikit-learn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from core.arrays import Array, Floats, Ints, places_of
from recommend.baskets import bought_together
from recommend.ranker.interests import bounds_of, in_order_chosen, interests_of
from recommend.ranker.settings import RecommendSettings
from recommend.ranker.tables import Goods
from recommend.stars.fitting import fit_ratings
from recommend.steps import DAY
from search.neighbours import SparseRows
from search.similarity import nearest, strongest

# With much data the nearest pairs say enough, so the window narrows to keep them below this.
_MOST_PAIRS = 24_000_000
_WIDEST_WINDOW, _NARROWEST_WINDOW = 8, 2
# Pairs grow with the square of a shopper's history, and a crawler's has no end.
_PRODUCTS_PER_SHOPPER = 100
# A disliked product was still chosen, which says a little of what goes with what.
_LEAST_STRENGTH = 0.5
_A_MOMENT = 120  # seconds
_FULL_TABLES, _LEAST_OF_A_TABLE = 200_000, 0.4  # up to so many products
_LINKS_FACTORED = 30
_SVD_PASSES = 2
# The clock ignores this many of the newest steps, or one view would age a whole imported history.
_STRAY_STEPS = 50


@dataclass(frozen=True, eq=False)
class Catalog:
    goods: Goods
    brands: Ints  # by product id; imputed where the shops give none
    is_brand_stated: Array


class Past:
    """Its arrays have a row for each product that a shopper chose, in the order first met."""

    def __init__(self, steps: Array, catalog: Catalog, settings: RecommendSettings) -> None:
        self.steps, self.catalog, self.settings = steps, catalog, settings
        self.size = len(catalog.goods.offered) + 1
        interests = interests_of(steps)
        at = in_order_chosen(interests)
        self.items, self.times, self.opinions = (
            interests[name][at] for name in ("item", "began", "opinion")
        )
        strengths = interests["strength"][at]
        self.strengths = np.where(strengths > 0, strengths, np.float32(_LEAST_STRENGTH))
        self.wanted = strengths.clip(min=0)
        self.lengths = np.diff(bounds_of(interests["shopper"][at]))
        self.shoppers = np.arange(len(self.lengths), dtype=np.int32).repeat(self.lengths)
        self.counts = np.bincount(self.items, minlength=self.size)

    @cached_property
    def now(self) -> float:
        """Time windows end at the newest data, not today."""
        if not len(self.times):
            return 0
        at = len(self.times) - 1 - min(_STRAY_STEPS, len(self.times) // 100)
        return float(np.partition(self.times, at)[at])

    @cached_property
    def successions(self) -> Any:
        return self.pairs(lambda between, earlier, later: 0.7**between)

    @cached_property
    def same_day(self) -> Any:
        """The fewer minutes lie between two products, the more they have to do with each other."""

        def weight(between: int, earlier: Floats, later: Floats) -> Floats:
            seconds = later - earlier
            return np.asarray(0.85**between * (seconds < DAY) / (1 + seconds / _A_MOMENT) ** 0.8)

        return self.pairs(weight)

    def pairs(self, weight: Callable[[int, Floats, Floats], Floats | float]) -> Any:
        """From each product to those that a shopper chose soon after it.

        `weight` is given the number of products in between, and the two times.
        """
        window = np.clip(_MOST_PAIRS // max(len(self.items), 1), _NARROWEST_WINDOW, _WIDEST_WINDOW)
        pairs = sparse.csr_matrix((self.size, self.size), dtype=np.float32)
        for gap in range(1, window + 1):
            later = gap + np.flatnonzero(self.shoppers[gap:] == self.shoppers[:-gap])
            values = self.strengths[later] * weight(
                gap - 1, self.times[later - gap], self.times[later]
            )
            later, values = later[values > 0.01], values[values > 0.01].astype(np.float32)
            ends = self.items[later - gap], self.items[later]
            pairs += sparse.csr_matrix((values, ends), pairs.shape)
        return pairs

    def damped(self, pairs: Any) -> Any:
        """Without this, a best-seller in a history would drown everything else in it."""
        return _diagonal((self.counts + 1.0) ** -0.5) @ pairs

    def strongest(self, matrix: Any, count: int) -> SparseRows:
        """Each row's largest entries; in a large catalog, fewer."""
        share = min(1, max(_FULL_TABLES / self.size, _LEAST_OF_A_TABLE))
        return SparseRows.of(strongest(matrix, int(count * share)))

    def as_shares(self, matrix: Any) -> Any:
        return normalize(matrix, "l1")

    @cached_property
    def choices(self) -> Any:
        """Shopper by product, each row and column scaled down for its size."""
        is_recent = self.lengths[self.shoppers] - places_of(self.shoppers) <= _PRODUCTS_PER_SHOPPER
        at = np.flatnonzero(is_recent & (self.wanted > 0))
        shape = max(len(self.lengths), 1), self.size
        matrix = sparse.csr_matrix((self.wanted[at], (self.shoppers[at], self.items[at])), shape)
        # Someone who takes everything says less about any one pair.
        by_shopper = _diagonal(np.maximum(matrix.getnnz(axis=1), 1) ** -0.25)
        by_item = _diagonal((np.asarray(matrix.power(2).sum(axis=0)).ravel() + 1) ** -0.5)
        return by_shopper @ matrix @ by_item

    def cosine_neighbours(self) -> SparseRows:
        return SparseRows.of(nearest(self.choices.T, self.choices, self.settings.neighbours))

    def link_factors(self) -> Floats:
        """Of the graph in which products are linked by succession and by text."""
        scale = _diagonal((self.counts + 1.0) ** -0.5)
        linked = strongest(scale @ (self.successions + self.successions.T) @ scale, _LINKS_FACTORED)
        return self._factors(linked + linked.T + self._text + self._text.T)

    def choice_factors(self) -> Floats:
        return self._factors(self.choices.T.tocsr())

    def _factors(self, matrix: Any) -> Floats:
        """A unit vector for each row that has entries, by a truncated SVD."""
        factors = np.zeros((self.size, self.settings.factors), np.float32)
        if len(filled := np.flatnonzero(matrix.getnnz(axis=1))):
            matrix = matrix[filled]
            matrix = matrix[:, np.flatnonzero(matrix.getnnz(axis=0))]
            count = min(self.settings.factors, *matrix.shape)
            vectors, values, _ = randomized_svd(matrix, count, n_iter=_SVD_PASSES, random_state=0)
            factors[filled, :count] = normalize(vectors * values)
        return factors

    @cached_property
    def _text(self) -> Any:
        similar = self.catalog.goods.similar
        side = len(similar.starts) - 1
        matrix = sparse.csr_matrix((similar.values**3, similar.ids, similar.starts), (side, side))
        matrix = strongest(matrix, 20)
        matrix.resize(self.size, self.size)
        return self.as_shares(matrix)

    def baskets(self) -> SparseRows:
        return bought_together(self.steps, self.size)

    def rating_model(self) -> dict[str, Array]:
        return fit_ratings(self.steps).arrays("products")


def _diagonal(values: Floats) -> Any:
    return sparse.diags(values.astype(np.float32))
