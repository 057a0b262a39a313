"""Signals that take two steps, and so reach products that few shoppers have linked directly."""

from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Array, places_of
from recommend.ranker.keyed import links_from
from recommend.ranker.shoppers import TEXT, Shoppers
from recommend.ranker.signals.signal import Signal
from search.neighbours import Scores, SparseRows

if TYPE_CHECKING:
    from recommend.ranker.past import Past

_FIRST_STEPS = 40
_FIRST_STEPS_TO_TEXT = 16
_SECOND_STEPS = 30
_CLOSENESS_POWER = 3  # so that the few closest in text outweigh the rest
_SHOPPERS_KEPT = 500_000
_SHOPPERS_PER_PRODUCT = 100
_PRODUCTS_PER_SHOPPER = 30
_NEIGHBOURS = 50


class FollowsTwice(Signal):
    def fit(self, past: "Past") -> dict[str, Array]:
        both_ways = past.as_shares(past.successions + past.successions.T)
        return past.strongest(both_ways, _SECOND_STEPS).arrays("linked")

    def propose(self, shoppers: Shoppers) -> Scores:
        return _onward(shoppers, _linked(shoppers), "linked")


class TextThenFollows(Signal):
    def propose(self, shoppers: Shoppers) -> Scores:
        return _onward(shoppers, _alike(shoppers), "linked")


class FollowsThenText(Signal):
    def propose(self, shoppers: Shoppers) -> Scores:
        return _onward_by_text(shoppers, _linked(shoppers))


class TextTwice(Signal):
    def propose(self, shoppers: Shoppers) -> Scores:
        return _onward_by_text(shoppers, _alike(shoppers))


class LikeShoppers(Signal):
    """User-based KNN, among the most recent shoppers. Their rows do not say who they are."""

    def fit(self, past: "Past") -> dict[str, Array]:
        last_seen = np.zeros(len(past.lengths))
        last_seen[past.shoppers] = past.times
        last_seen[past.lengths < 2] = -np.inf
        numbers = np.argsort(np.argsort(-last_seen, kind="stable"))[past.shoppers]
        from_end = past.lengths[past.shoppers] - places_of(past.shoppers)
        at = np.flatnonzero(
            (numbers < _SHOPPERS_KEPT)
            & (last_seen[past.shoppers] > -np.inf)
            & (from_end <= _PRODUCTS_PER_SHOPPER)
            & (past.wanted > 0)
        )
        numbers, items, wanted = numbers[at], past.items[at], past.wanted[at]
        shares = wanted / np.sqrt(np.bincount(numbers, wanted**2))[numbers]
        return {
            **_rows(numbers, items, wanted, _PRODUCTS_PER_SHOPPER).arrays("chosen"),
            **_rows(items, numbers, shares, _SHOPPERS_PER_PRODUCT).arrays("choosers"),
            "width": np.array([max(past.size, numbers.max(initial=0) + 1)]),
        }

    def propose(self, shoppers: Shoppers) -> Scores:
        own = shoppers.recency + 0.3 * shoppers.strengths
        own /= np.linalg.norm(own, axis=1, keepdims=True).clip(min=1e-9)
        ids, cosines = shoppers.best(_NEIGHBOURS, shoppers.links("choosers").weighted(own.ravel()))
        return _onward(shoppers, Scores(ids, cosines**2), "chosen")


def _linked(shoppers: Shoppers) -> Scores:
    def best() -> Scores:
        forward, back = shoppers.reach("follows"), shoppers.reach("precedes")
        return shoppers.best(_FIRST_STEPS, forward, back.times(0.5))

    return shoppers.once(_linked, best)


def _alike(shoppers: Shoppers) -> Scores:
    def best() -> Scores:
        links = shoppers.links(TEXT)
        closeness = links.values**_CLOSENESS_POWER
        shares = closeness / np.bincount(links.sources, closeness)[links.sources].clip(min=1e-9)
        alike = links._replace(values=shares).weighted(shoppers.recency.ravel())
        return shoppers.best(_FIRST_STEPS, alike)

    return shoppers.once(_alike, best)


def _onward_by_text(shoppers: Shoppers, first: Scores) -> Scores:
    kept = places_of(first.ids >> shoppers.bits) < _FIRST_STEPS_TO_TEXT
    links = links_from(first.ids[kept], shoppers.table(TEXT), shoppers.bits)
    return links._replace(values=links.values**_CLOSENESS_POWER).weighted(first.values[kept])


def _onward(shoppers: Shoppers, first: Scores, table: str) -> Scores:
    return links_from(first.ids, shoppers.table(table), shoppers.bits).weighted(first.values)


def _rows(rows: Array, ids: Array, values: Array, most: int) -> SparseRows:
    """Of each row, the lowest ids."""
    order = np.lexsort([ids, rows])
    order = order[places_of(rows[order]) < most]
    starts = np.append(0, np.bincount(rows[order]).cumsum())
    return SparseRows(starts, ids[order].astype(np.int32), values[order].astype(np.float32))
