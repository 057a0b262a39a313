"""What each product states: its brand, its listings' attributes and its variants' options."""

import re
from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

import numpy as np

from catalog.attributes import tidy_value
from core.arrays import Array, Ints, Mask
from search.links import Links, Pairs
from search.specs.glossary import BRAND, BRAND_NAME, Fact, Glossary, fact_key
from search.specs.measures import is_amount
from search.specs.names import read_name
from search.specs.wording import UNSTATED

Stated = Sequence[tuple[str, str]]  # names and values, as shops wrote them

# What is past a limit is no fact, and is still found as text.
LONGEST_NAME = 40
LONGEST_VALUE = 60
MOST_PER_PRODUCT = 200
MOST_ATTRIBUTES = 5000
MOST_BRANDS = 100_000
MOST_VALUES = 2000  # of one attribute; any further value must be stated by two products
# Once there are this many facts, only attributes with few values get more.
MANY_FACTS, FEW_VALUES = 200_000, 50
MOST_FACTS = 500_000
_MOST_WAITING = 100_000
_NONE = -1
_BETWEEN_ITEMS = re.compile(r"[|،]|[,;](?:\s|$)")


@dataclass(frozen=True, eq=False)
class Specs:
    glossary: Glossary
    links: Links = field(default_factory=Links)
    _stating: dict[tuple[int, int], Mask] = field(default_factory=dict)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], language: str, names: Sequence[str]) -> "Specs":
        return cls(Glossary.stored(arrays, language, names), Links.stored(arrays, "facts"))

    def arrays(self) -> dict[str, Array]:
        return {**self.glossary.arrays(), **self.links.arrays("facts")}

    def sorted(self) -> "Specs":
        return Specs(self.glossary, self.links.sorted())

    def stating(self, attribute: int, size: int) -> Mask:
        """By product id, whether it has any value for this attribute."""
        if (mask := self._stating.get((attribute, size))) is None:
            if len(self._stating) > 50:
                self._stating.clear()
            mask = self.links.mask(self.glossary.facts_of(attribute), size)
            self._stating[attribute, size] = mask
        return mask


class SpecsReader:
    """Takes what some products state now, and gives the specifications that follow."""

    def __init__(self, earlier: Specs) -> None:
        self._earlier = earlier
        self._names = list(earlier.glossary.names)
        self._attributes = dict(earlier.glossary.attributes)
        self._values = Counter(dict(enumerate(earlier.glossary.value_counts.tolist())))
        self._new: list[Fact] = []
        self._new_numbers: dict[int, int] = {}
        self._products, self._facts = array("i"), array("i")
        self._numbers = lru_cache(maxsize=50_000)(self._find_numbers)
        # By key, the one product that has stated a value for which there was no room.
        self._waiting: dict[int, int] = {}

    def read(self, product_id: int, stated: Stated) -> None:
        facts = set()
        for pair in islice(dict.fromkeys(stated), MOST_PER_PRODUCT):
            for found in self._numbers(*pair):
                facts.add(
                    self._if_repeated(found, product_id) if isinstance(found, Fact) else found
                )
        facts.discard(_NONE)
        self._facts.extend(facts)
        self._products.extend([product_id] * len(facts))

    def specs(self, product_ids: Ints) -> Specs:
        """Any of these products that was not read now states nothing."""
        products, facts = (np.array(each, np.int32) for each in (self._products, self._facts))
        pairs = Pairs(products, facts, np.zeros(len(facts), np.int8))
        return Specs(
            self._earlier.glossary.extended(self._names, self._new),
            self._earlier.links.updated(product_ids, pairs),
        )

    def _find_numbers(self, written: str, value: str) -> list[int | Fact]:
        """One for each item of a list such as "Fleece, Polyester"."""
        if len(written) > LONGEST_NAME or len(value) > LONGEST_VALUE:
            return []
        items = [value] if written == BRAND_NAME else _BETWEEN_ITEMS.split(value)
        return [self._number(written, item) for item in items]

    def _number(self, written: str, value: str) -> int | Fact:
        """Or the fact itself, if there is no room for it."""
        name, label = read_name(written), " ".join(value.split())
        label = tidy_value(f"{label} {name.unit}" if name.unit and is_amount(label) else label)
        if not (name.key and label) or label.casefold() in UNSTATED:
            return _NONE
        key = fact_key(written, label)
        if (number := self._new_numbers.get(key)) is not None:
            return number
        if (number := self._earlier.glossary.number_of(key)) is not None:
            return number
        if name.key not in self._attributes:
            if len(self._names) >= MOST_ATTRIBUTES:
                return _NONE
            self._attributes[name.key] = len(self._names)
            self._names.append(name.label)
        fact = Fact(self._attributes[name.key], key, label)
        most = MOST_VALUES if self._count < MANY_FACTS else FEW_VALUES
        has_room = self._values[fact.attribute] < (MOST_BRANDS if fact.attribute == BRAND else most)
        return self._added(fact) if has_room else fact

    def _if_repeated(self, fact: Fact, product_id: int) -> int:
        """What two products state is no serial number, so one shop cannot use up an attribute."""
        if fact.key in self._new_numbers or self._count >= MOST_FACTS:
            return self._new_numbers.get(fact.key, _NONE)
        if len(self._waiting) >= _MOST_WAITING:
            self._waiting.clear()
        if (first := self._waiting.setdefault(fact.key, product_id)) == product_id:
            return _NONE
        self._facts.append(number := self._added(fact))
        self._products.append(first)
        return number

    def _added(self, fact: Fact) -> int:
        self._new_numbers[fact.key] = number = self._count
        self._values[fact.attribute] += 1
        self._new.append(fact)
        return number

    @property
    def _count(self) -> int:
        return len(self._earlier.glossary.keys) + len(self._new)
