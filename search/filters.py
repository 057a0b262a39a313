"""Narrowing a list by what the shopper has ticked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from catalog.categories import Branch
from core.arrays import Ints, Mask
from search.live import Snapshot
from search.neighbours import Scores
from search.own_offers import OwnOffers
from search.specs.glossary import fact_key
from search.specs.names import read_name

CATEGORY, SHOP, PRICE, RATING, STOCK = "category", "shop", "price", "rating", "in_stock"


@dataclass(frozen=True)
class Filters:
    """A product must pass each, and passes one that has several values with any of them."""

    category: Branch | None = None
    shops: Sequence[str] = ()  # slugs
    min_price: int | None = None
    max_price: int | None = None
    rating: int | None = None
    in_stock: bool = False
    # Values by the attribute's name, the brand included. Both in any spelling.
    specs: Mapping[str, Sequence[str]] = field(default_factory=dict)


class Narrowing:
    """Keeps each filter's verdicts apart, since a facet counts as if its own were not set."""

    def __init__(
        self, catalog: Snapshot, candidates: Scores, filters: Filters, own: OwnOffers | None
    ) -> None:
        self.catalog, self.filters = catalog, filters
        shelf, ids = catalog.shelf, candidates.ids.astype(np.intp, copy=False)
        self.candidates = Scores(ids, candidates.values)
        self.sellers = own.sellers if own else []
        self.prices = (own or shelf).prices[ids]
        self.in_stock = (own.in_stock if own else shelf.buyable)[ids]
        # By filter: a name from above, or the number of an attribute.
        self._passes: dict[str | int, Mask] = {SHOP: own.is_sold[ids]} if own else {}
        self._apply(filters)

    @cached_property
    def facts(self) -> dict[str, dict[str, int | None]]:
        """For each value asked of each attribute, its number if the catalog has it."""
        number_of = self.catalog.specs.glossary.number_of
        return {
            name: {each: number_of(fact_key(name, each)) for each in values}
            for name, values in self.filters.specs.items()
        }

    @cached_property
    def kept(self) -> Ints | slice:
        """Positions among the candidates."""
        return self._passing(())

    @property
    def results(self) -> Scores:
        return Scores(self.candidates.ids[self.kept], self.candidates.values[self.kept])

    def but(self, *ignored: str | int) -> Ints | slice:
        """The positions that pass all the other filters."""
        return self.kept if self._passes.keys().isdisjoint(ignored) else self._passing(ignored)

    def _passing(self, ignored: Sequence[str | int]) -> Ints | slice:
        others = [passes for name, passes in self._passes.items() if name not in ignored]
        return np.flatnonzero(np.logical_and.reduce(others)) if others else slice(None)

    def _apply(self, filters: Filters) -> None:
        shelf, specs, ids = self.catalog.shelf, self.catalog.specs, self.candidates.ids
        if filters.category:
            above = shelf.ancestors[len(filters.category.trail()) - 1]
            self._passes[CATEGORY] = (above == filters.category.id)[shelf.categories[ids]]
        if filters.min_price is not None or filters.max_price is not None:
            self._passes[PRICE] = priced_within(self.prices, filters.min_price, filters.max_price)
        if filters.rating:
            self._passes[RATING] = shelf.stars[ids] >= filters.rating
        if filters.in_stock:
            self._passes[STOCK] = self.in_stock
        for name, numbers in self.facts.items():
            known = np.array([each for each in numbers.values() if each is not None], int)
            attribute = specs.glossary.attributes.get(read_name(name).key, -1)
            passes = specs.links.mask(known, len(shelf.rows))[ids]
            self._passes[attribute] = passes | self._passes.get(attribute, False)


def priced_within(prices: Ints, low: int | None, high: int | None) -> Mask:
    within = prices >= (low or 0)
    return within if high is None else within & (prices <= high)
