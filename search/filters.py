"""Narrowing a list by what the shopper has ticked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from catalog.categories import Branch
from core.arrays import Array, Ints, Mask
from search.live import Snapshot
from search.neighbours import Scores
from search.shelf import TERMS, Seller
from search.specs.glossary import hashed, value_key
from search.specs.names import read_name

CATEGORY, SHOP, PRICE, RATING, STOCK = "category", "shop", "price", "rating", "in_stock"
_PLAIN_TERMS = f"V{TERMS.itemsize}"  # copied as bytes, which is quicker than field by field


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

    def __init__(self, catalog: Snapshot, candidates: Scores, filters: Filters) -> None:
        self.catalog, self.filters = catalog, filters
        shelf, ids = catalog.shelf, candidates.ids.astype(np.intp, copy=False)
        self.candidates = Scores(ids, candidates.values)
        # By filter: a name from above, or the number of an attribute.
        self._passes: dict[str | int, Mask] = {}
        if not filters.shops:
            self.prices, self.in_stock = shelf.prices[ids], shelf.buyable[ids]
        else:  # the shopper will pay these shops' prices, not the best of all
            terms = self._own[1][ids]
            self._passes[SHOP] = terms["price"] > 0
            self.prices = np.where(self._passes[SHOP], terms["price"], shelf.prices[ids])
            self.in_stock = np.where(self._passes[SHOP], terms["in_stock"], shelf.buyable[ids])
        self._apply(filters)

    @cached_property
    def sellers(self) -> list[Seller]:
        asked = set(self.filters.shops)
        return [each for each in self.catalog.shelf.sellers.values() if each.slug in asked]

    @cached_property
    def facts(self) -> dict[str, dict[str, int | None]]:
        """For each value asked of each attribute, its number if the catalog has it."""
        number_of = self.catalog.specs.glossary.number_of
        return {
            name: {each: number_of(hashed(read_name(name).key, value_key(each))) for each in values}
            for name, values in self.filters.specs.items()
        }

    @cached_property
    def kept(self) -> Ints | slice:
        """Positions among the candidates."""
        return self.but(None)

    @property
    def results(self) -> Scores:
        return Scores(self.candidates.ids[self.kept], self.candidates.values[self.kept])

    def but(self, ignored: str | int | None) -> Ints | slice:
        """The positions that pass all the other filters."""
        if ignored is not None and ignored not in self._passes:
            return self.kept
        others = [passes for name, passes in self._passes.items() if name != ignored]
        return np.flatnonzero(np.logical_and.reduce(others)) if others else slice(None)

    def own_offer(self, product_id: int) -> tuple[Seller, Array]:
        """The best that the chosen shops offer, with its TERMS."""
        shops, terms = self._own
        return self.catalog.shelf.sellers[int(shops[product_id])], terms[product_id]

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

    @cached_property
    def _own(self) -> tuple[Ints, Array]:
        """By product id, which of the chosen shops has the best offer, and its terms."""
        shelf = self.catalog.shelf
        offers = shelf.shops.having(np.array([each.id for each in self.sellers], int))
        products, numbers, notes = offers.products, offers.numbers, offers.notes
        if len(self.sellers) > 1:  # the best is written last, and so stays
            order = np.lexsort([-notes["price"], notes["in_stock"]])
            products, numbers, notes = products[order], numbers[order], notes[order]
        shops, terms = np.zeros(len(shelf.rows), np.int32), np.zeros(len(shelf.rows), TERMS)
        if len(products):
            shops[products] = numbers
            terms.view(_PLAIN_TERMS)[products] = notes.view(_PLAIN_TERMS)
        return shops, terms


def priced_within(prices: Ints, low: int | None, high: int | None) -> Mask:
    within = prices >= (low or 0)
    return within if high is None else within & (prices <= high)
