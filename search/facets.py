"""How many products each further filter would leave."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from catalog.attributes import size_order
from catalog.categories import Branch
from core.arrays import Ints, best_first
from search import filters
from search.filters import Narrowing, priced_within
from search.specs.glossary import BRAND

MOST_VALUES = 15
MOST_ATTRIBUTES = 8
# An attribute belongs to a list if its commonest values cover this share of the products.
_LEAST_COVERAGE = 0.3
_RATINGS = (4, 3, 2)
_PRICE_SAMPLE = 2000
_ROUND_PRICES = np.unique(np.outer(10 ** np.arange(14), [10, 15, 20, 25, 30, 40, 50, 60, 75]))


@dataclass(frozen=True, slots=True)
class Value:
    value: str  # as a filter asks for it
    label: str
    count: int
    is_chosen: bool


@dataclass(frozen=True)
class Attribute:
    name: str
    values: list[Value]


@dataclass(frozen=True)
class PriceBand:
    low: int | None
    high: int | None
    count: int


class Facets:
    def __init__(self, narrowing: Narrowing) -> None:
        self._narrowing = narrowing
        self._shelf, self._specs = narrowing.catalog.shelf, narrowing.catalog.specs
        self._filters = narrowing.filters

    def categories(self, *, descend: bool = True) -> list[tuple[Branch, int]]:
        """Those below the chosen one. To descend is to skip levels that offer no choice."""
        shelf, chosen = self._shelf, self._filters.category
        ids = self._ids()
        counts = np.bincount(shelf.categories[ids], minlength=shelf.ancestors.shape[1])
        found: list[tuple[Branch, int]] = []
        for above in shelf.ancestors[len(chosen.trail()) if chosen else 0 :]:
            totals = np.bincount(above, counts)
            totals[0] = 0
            if not (level := _commonest(totals)):
                break
            found = [(shelf.tree.branches[id_], int(totals[id_])) for id_ in level]
            if not descend or found[0][1] < len(ids):
                break
        return found

    def shops(self) -> list[Value]:
        sellers, chosen = self._shelf.sellers, {each.id for each in self._narrowing.sellers}
        ids = self._ids(filters.SHOP, filters.PRICE, filters.STOCK)
        counts = self._shelf.shops.counts(ids, max(chosen, default=0) + 1)
        asked = self._filters
        if counts.any() and (asked.min_price or asked.max_price is not None or asked.in_stock):
            offers = self._shelf.shops.having(np.flatnonzero(counts))
            is_candidate = np.zeros(len(self._shelf.rows), bool)
            is_candidate[ids] = True
            offers = offers.only(np.flatnonzero(is_candidate[offers.products]))
            passes = priced_within(offers.notes["price"], asked.min_price, asked.max_price)
            passes &= offers.notes["in_stock"] | (not asked.in_stock)
            counts = np.bincount(offers.numbers[passes], minlength=len(counts))
        return [
            Value(seller.slug, seller.name, int(counts[id_]), id_ in chosen)
            for id_ in dict.fromkeys([*_commonest(counts), *chosen])
            if (seller := sellers.get(id_))
        ]

    def prices(self) -> list[PriceBand]:
        """About equally full, between round amounts."""
        prices = self._narrowing.prices[self._narrowing.but(filters.PRICE)]
        if len(prices) < 4:
            return []
        sample = np.sort(prices[:: len(prices) // _PRICE_SAMPLE + 1])
        quartiles = sample[np.arange(1, 4) * len(sample) // 4]
        nearest = np.abs(np.log(_ROUND_PRICES / quartiles[:, None])).argmin(axis=1)
        cuts = sorted({int(cut) for cut in _ROUND_PRICES[nearest] if sample[0] < cut < sample[-1]})
        bands = [
            PriceBand(low, high, int(np.count_nonzero(priced_within(prices, low, high))))
            for low, high in (pairwise([None, *cuts, None]) if cuts else ())
        ]
        return [band for band in bands if band.count]

    def ratings(self) -> list[tuple[int, int]]:
        """The products with at least so many stars."""
        stars = self._shelf.stars[self._ids(filters.RATING)]
        counts = [(least, int(np.count_nonzero(stars >= least))) for least in _RATINGS]
        return [(least, count) for least, count in counts if count or least == self._filters.rating]

    def in_stock(self) -> int:
        return int(np.count_nonzero(self._narrowing.in_stock[self._narrowing.but(filters.STOCK)]))

    def brands(self) -> list[Value]:
        return self._values(BRAND)

    def attributes(self) -> list[Attribute]:
        """Those that are chosen, and those that best tell these products apart."""
        chosen = [each for each in self._chosen if each != BRAND]
        others = [each for each in self._telling() if each not in chosen]
        names = self._specs.glossary.names
        return [
            Attribute(names[each], self._values(each))
            for each in sorted([*chosen, *others[: max(MOST_ATTRIBUTES - len(chosen), 0)]])
        ]

    def _telling(self) -> Iterator[int]:
        facts, counts, attributes = self._stated
        total = len(self._ids())
        order = np.lexsort([-counts, attributes])
        counts, attributes = counts[order], attributes[order]
        places = np.arange(len(facts)) - attributes.searchsorted(attributes)
        shown = places < MOST_VALUES
        covered = np.bincount(attributes[shown], counts[shown]).clip(max=total) / max(total, 1)
        values, stated = np.bincount(attributes), np.bincount(attributes, counts)
        commonest = np.bincount(attributes, counts * (places == 0)) / max(total, 1)
        is_serial = (values == stated) & (values > MOST_VALUES / 2)
        fit = (covered >= _LEAST_COVERAGE) & (commonest < 1) & (values > 1) & ~is_serial
        # One that nearly every product answers alike is of little use.
        worth = fit * covered * (1 - commonest**4)
        best = best_first(worth, MOST_ATTRIBUTES + 1).tolist()
        return (each for each in best if worth[each] and each != BRAND)

    def _values(self, attribute: int) -> list[Value]:
        glossary, chosen = self._specs.glossary, self._chosen.get(attribute, set())
        facts, counts, attributes = self._counted(attribute) if chosen else self._stated
        facts, counts = facts[attributes == attribute], counts[attributes == attribute]
        best = best_first(counts, MOST_VALUES)
        shown = dict(zip(facts[best].tolist(), counts[best].tolist(), strict=True))
        shown |= {each: int(counts[facts == each].sum()) for each in chosen}
        order = list(shown)
        if attribute != BRAND and not np.isnan(glossary.sizes[order]).any():
            order.sort(key=glossary.sizes.__getitem__)
        elif glossary.attributes.get("size") == attribute:
            order.sort(key=lambda fact: size_order(glossary.label(fact)))
        return [
            Value(label := glossary.label(fact), label, shown[fact], fact in chosen)
            for fact in order
        ]

    @cached_property
    def _chosen(self) -> dict[int, set[int]]:
        """The facts that are ticked, by attribute."""
        chosen: dict[int, set[int]] = {}
        for numbers in self._narrowing.facts.values():
            for fact in numbers.values():
                if fact is not None:
                    chosen.setdefault(int(self._specs.glossary.attribute[fact]), set()).add(fact)
        return chosen

    @cached_property
    def _stated(self) -> tuple[Ints, Ints, Ints]:
        return self._counted()

    def _counted(self, *ignored: int) -> tuple[Ints, Ints, Ints]:
        """Each fact that is stated, how often, and its attribute."""
        counts = self._specs.links.counts(self._ids(*ignored))
        facts = np.flatnonzero(counts)
        return facts, counts[facts], self._specs.glossary.attribute[facts]

    def _ids(self, *ignored: str | int) -> Ints:
        return self._narrowing.candidates.ids[self._narrowing.but(*ignored)]


def _commonest(counts: Ints) -> list[int]:
    held = np.flatnonzero(counts)
    return list(held[best_first(counts[held], MOST_VALUES)].tolist())
