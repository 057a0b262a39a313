"""Which shops have each product in stock."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Ints, Mask, changes
from search.base import Base
from search.links import Pairs
from search.neighbours import spans
from search.shelf import Shelf
from shops.delivery.coverage import Coverage


@dataclass(frozen=True, eq=False)
class Stockists:
    cheapest: Ints  # by product id, a shop with its lowest price; 0 if none has it
    others: Pairs  # the rest, by ascending product

    @classmethod
    def of(cls, offers: Pairs, size: int) -> "Stockists":
        offers = offers.only(offers.notes["in_stock"] if len(offers.notes) else offers.products)
        cheapest = np.zeros(size, np.int32)
        cheapest[offers.products] = offers.numbers
        shared = offers.only(np.bincount(offers.products)[offers.products] > 1)
        if not len(shared.products):
            return cls(cheapest, Pairs())
        shared = shared.only(np.lexsort([shared.notes["price"], shared.products]))
        is_first = changes(shared.products)
        cheapest[shared.products[is_first]] = shared.numbers[is_first]
        return cls(cheapest, shared.only(~is_first))

    def reach(self, ids: Ints, coverage: Coverage) -> Mask:
        """Whether a shop that has each of these delivers to the shopper."""
        reach = deliver(self.cheapest[ids], coverage)
        if not reach.all():
            at = np.flatnonzero(~reach)
            owners, others = self._others_of(ids[at])
            reach[at[owners[deliver(others.numbers, coverage)]]] = True
        return reach

    def on_cards(self, ids: Ints, prices: Ints) -> tuple[Ints, Ints]:
        """Positions among the ids, each with a shop that its card may name: any at its price."""
        own = np.arange(len(ids))
        if not len(self.others.products):
            return own, self.cheapest[ids]
        owners, others = self._others_of(ids)
        is_tied = others.notes["price"] == prices[others.products]
        shops = np.append(self.cheapest[ids], others.numbers[is_tied])
        return np.append(own, owners[is_tied]), shops

    def _others_of(self, ids: Ints) -> tuple[Ints, Pairs]:
        products = self.others.products
        starts = products.searchsorted(ids := ids.astype(products.dtype))
        lengths = products.searchsorted(ids, "right") - starts
        return np.arange(len(ids)).repeat(lengths), self.others.only(spans(starts, lengths))


def deliver(shops: Ints, coverage: Coverage) -> Mask:
    return _reach_by_shop(coverage, int(shops.max(initial=0)).bit_length())[shops]


@lru_cache(maxsize=200)
def _reach_by_shop(coverage: Coverage, id_bits: int) -> Mask:
    return np.array([coverage.reaches(shop) for shop in range(2**id_bits)])


@lru_cache(maxsize=2)  # the present shelf, and the settled one
def stockists_of(base: Base, shelf: Shelf) -> Stockists:
    stored, changed = _stored(base), shelf.shops.replaced
    if not len(changed):
        return stored
    newer = Stockists.of(shelf.shops.newer, len(shelf.rows))
    is_kept = np.ones(len(stored.cheapest), bool)
    is_kept[changed[changed < len(is_kept)]] = False
    newer.cheapest[: len(is_kept)] += stored.cheapest * is_kept
    others = stored.others.only(is_kept[stored.others.products]) + newer.others
    return Stockists(newer.cheapest, others.only(others.products.argsort(kind="stable")))


@lru_cache(maxsize=1)
def _stored(base: Base) -> Stockists:
    links = base.shelf.shops
    offers = links.having(np.arange(len(links.holder_starts) - 1))
    return Stockists.of(offers, len(base.shelf.rows))
