"""Some histories as the signals read them. A page asks for one; training asks for many at once."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from core.arrays import Array, Floats, Ints, Mask, places_of
from recommend.ranker.keyed import Links, best_of_each, links_from, summed
from recommend.ranker.settings import Fading
from recommend.ranker.tables import Goods, Tables
from recommend.steps import DAY
from search.neighbours import Scores, SparseRows

T = TypeVar("T")

PRODUCTS_HEEDED = 30
TEXT = "text"  # the content model's table, which is not among the recommender's own
# However small the catalog, a table may number its rows up to this, as that of weeks does.
SPARE_ROWS = 255


def key_bits(tables: Tables, goods: Goods) -> int:
    return max(SPARE_ROWS, tables.width, len(goods.offered), len(goods.similar.starts)).bit_length()


def faded(strengths: Floats, days: Floats, fading: Fading) -> Floats:
    """What each product of a history counts for, beside the weightiest."""
    by_place = (fading.per_product ** np.arange(strengths.shape[1])).astype(np.float32)
    share = fading.lasting + (1 - fading.lasting) * by_place / np.sqrt(1 + days / fading.days)
    return _to_one(strengths * share)


class _Remembering:
    def __init__(self) -> None:
        self._remembered: dict[Hashable, Any] = {}

    def once(self, name: Hashable, make: Callable[[], T]) -> T:
        if name not in self._remembered:
            self._remembered[name] = make()
        found: T = self._remembered[name]
        return found


class Shoppers(_Remembering):
    """Arrays have a row for each shopper, and a column for each product they want, newest first."""

    def __init__(
        self, interests: Array, lengths: Ints, tables: Tables, goods: Goods, fading: Fading
    ) -> None:
        """`lengths` says how many of the interests are each shopper's."""
        super().__init__()
        self.interests, self.tables, self.goods = interests, tables, goods
        # A product may be newer than the catalog as this process knows it.
        self.count, newest = len(lengths), int(interests["item"].max(initial=0))
        self.bits = max(key_bits(tables, goods), newest.bit_length())
        self._first_keys = np.arange(self.count)[:, None] << self.bits
        self.owners = np.arange(self.count).repeat(lengths)  # of the interests
        self.heeded = self.newest(interests["strength"] > 0, PRODUCTS_HEEDED)
        self.items = self.heeded["item"].astype(np.intp)
        self.latest = self.heeded["time"][:, 0]
        self.strengths = np.ascontiguousarray(self.heeded["strength"])
        ages = (self.latest[:, None] - self.heeded["time"]).clip(min=0) / DAY
        self.days = (ages * (self.items > 0)).astype(np.float32)  # before the newest
        self.recency = faded(self.strengths, self.days, Fading())
        self.tuned_recency = faded(self.strengths, self.days, fading)

    def newest(self, wanted: Mask, most: int) -> Array:
        """Some of the interests, in rows that are filled up with zeros."""
        at = np.flatnonzero(wanted)
        owners = self.owners[at]
        places = (np.bincount(owners)[owners] - 1) - places_of(owners)
        kept = places < most
        rows = np.zeros((self.count, places[kept].max(initial=0) + 1), self.interests.dtype)
        rows[owners[kept], places[kept]] = self.interests[at[kept]]
        return rows

    @cached_property
    def views(self) -> Floats:
        """Ways to weigh a history: as it fades, tuned and not; by its newest product; evenly."""
        newest = np.zeros_like(self.recency)
        newest[:, 0] = self.items[:, 0] > 0
        return np.stack([self.tuned_recency, self.recency, newest, _to_one(self.strengths)], axis=1)

    @cached_property
    def shares(self) -> Floats:
        """The untuned ones, each summing to one."""
        return np.asarray(
            self.views[:, 1:] / self.views[:, 1:].sum(axis=2, keepdims=True).clip(min=1)
        )

    @cached_property
    def days_away(self) -> Floats:
        """From the shopper's newest product to the newest data."""
        return np.asarray((self.tables.now - self.latest).clip(min=0) / DAY, np.float32)

    @cached_property
    def seen(self) -> Ints:
        """The keys of the products that are not new to them."""
        keys = self.owners << self.bits | self.interests["item"]
        return np.asarray(keys[self.interests["is_seen"]])

    def keys(self, ids: Ints) -> Ints:
        """Of a row of ids for each shopper, flattened."""
        return np.asarray(ids | self._first_keys).ravel()

    def table(self, name: str) -> SparseRows:
        return self.goods.similar if name == TEXT else self.tables.rows(name)

    def links(self, name: str) -> Links:
        """Where each product of the histories leads in a table."""
        return self.once(
            ("links", name), lambda: links_from(self.keys(self.items), self.table(name), self.bits)
        )

    def reach(self, name: str) -> Scores:
        return self.once(("reach", name), lambda: self.links(name).weighted(self.recency.ravel()))

    def best(self, count: int, *parts: Scores) -> Scores:
        return best_of_each(summed(parts), count, self.bits)


class Candidates(_Remembering):
    """A row of distinct products for each of some shoppers, filled up with zeros."""

    def __init__(self, shoppers: Shoppers, ids: Ints) -> None:
        super().__init__()
        self.ids, self._shoppers = ids, shoppers
        self._places = np.zeros(shoppers.count << shoppers.bits, np.uint16)
        self._places[shoppers.keys(ids).reshape(ids.shape)] = np.arange(1, ids.shape[1] + 1)

    def scores(self, scores: Scores) -> Floats:
        """By shopper and candidate."""
        at, places = self._among(scores.ids)
        return self._sums(scores.ids[at] >> self._shoppers.bits, places, scores.values[at], 1)[:, 0]

    def affinities(self, links: Links, sources: int) -> Floats:
        """By shopper, product of theirs (each has `sources`) and candidate."""
        if not len(links.keys):
            return np.zeros((len(self.ids), sources, self.ids.shape[1]), np.float32)
        at, places = self._among(links.keys)
        return self._sums(links.sources[at], places, links.values[at], sources)

    def is_among(self, keys: Ints) -> Mask:
        """By shopper and candidate."""
        at, places = self._among(keys)
        found = np.zeros(self.ids.shape, bool)
        found[keys[at] >> self._shoppers.bits, places] = True
        return found

    def _among(self, keys: Ints) -> tuple[Ints, Ints]:
        places = self._places.take(keys)
        (at,) = (places > 0).nonzero()
        return at, places[at] - 1

    def _sums(self, rows: Ints, places: Ints, values: Floats, rows_each: int) -> Floats:
        count, width = self.ids.shape
        sums = np.bincount(rows * width + places, values, count * rows_each * width)
        return sums.astype(np.float32).reshape(count, rows_each, width)


def _to_one(weights: Floats) -> Floats:
    return np.asarray(weights / weights.max(axis=1, keepdims=True).clip(min=1e-6), np.float32)
