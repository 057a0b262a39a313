"""The best-sellers of each category and shop. They are the same for everyone, so they are kept."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, best_first, look_up
from recommend.ranker.recommender import Recommender
from search.neighbours import Scores
from search.shelf import Shelf

_PER_CATEGORY = 30
_PER_SHOP = 150
_SHOPS_KEPT = 1000


class Stock(NamedTuple):
    """What one shop has."""

    prices: Scores  # by ascending product id
    best: Ints


class Aisles:
    def __init__(self, trend: Floats, shelf: Shelf) -> None:
        self._shelf = shelf
        self._trend = trend
        ids = np.flatnonzero(shelf.buyable)
        self._ids = ids[np.argsort(shelf.categories[ids], kind="stable")]
        self._categories = shelf.categories[self._ids]
        self.of_category = lru_cache(maxsize=None)(self._of_category)
        self.of_shop = lru_cache(maxsize=_SHOPS_KEPT)(self._of_shop)
        self.of_store = self._best(ids, _PER_CATEGORY)

    def _of_category(self, category_id: int) -> Ints:
        start, end = self._categories.searchsorted([category_id, category_id + 1])
        return self._best(self._ids[start:end], _PER_CATEGORY)

    def _of_shop(self, shop_id: int) -> Stock:
        offers = self._shelf.shops.having(np.array([shop_id]))
        offers = offers.only(offers.notes["in_stock"])
        offers = offers.only(offers.products.argsort(kind="stable"))
        ids = offers.products.astype(np.int64)
        return Stock(Scores(ids, offers.notes["price"].astype(float)), self._best(ids, _PER_SHOP))

    def _best(self, ids: Ints, count: int) -> Ints:
        return ids[best_first(look_up(self._trend, ids), count)]


@lru_cache(maxsize=1)
def aisles_of(recommender: Recommender, shelf: Shelf) -> Aisles:
    return Aisles(recommender.trend, shelf)
