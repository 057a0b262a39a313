"""Which readings of a query the shopper means, and which products meet each.

The glossary knows that Apple is a brand. Only the products that fit the rest of the query can
tell that "apple juice" does not ask for it.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, reduce

import numpy as np

from core.arrays import Array, Ints, Mask
from search.index import GONE, Index
from search.specs.glossary import BRAND, hashed
from search.specs.measures import tokens
from search.specs.parsing import Reading, likeliest
from search.specs.table import Specs
from search.words import terms, words

# How well a product meets a wish, in hundredths. Stated and in its name too counts most.
FULLY, STATED, NAMED, IN_PART = 100, 92, 85, 72
_ATTRIBUTES_HEEDED = 4
_MOST_SECOND_THOUGHTS = 8
_BARE = hashed("")


@dataclass(frozen=True, eq=False)
class Wish:
    reading: Reading
    attribute: int | None = None  # the likeliest; None for a price
    label: str = ""  # the catalog's own spelling of the value, if it is just one
    fit: Array | None = None  # by product id; None for a price

    @property
    def weight(self) -> float:
        """What is lost by dropping it."""
        if self.reading.price:
            return 0.9
        if self.attribute == BRAND:
            return 1.1
        return 1 if self.label or self.reading.named or self.reading.measure else 0.8


class Judge:
    def __init__(
        self, index: Index, specs: Specs, pieces: Sequence[str], categories: Collection[bytes]
    ) -> None:
        self._index, self._specs, self._pieces = index, specs, pieces
        self._categories = categories
        self._language = specs.glossary.language
        self._size = len(index.segment_of)
        self._mentioning = cache(self._find_mentioning)
        self._wish = cache(self._judge)

    def wishes(self, readings: Sequence[Reading]) -> list[Wish]:
        left = [each for each in readings if not self._names_a_category(each)]
        for _ in range(_MOST_SECOND_THOUGHTS):
            chosen = likeliest(left)
            if not (refused := [each for each in chosen if not self._wish(each)]):
                break
            left = [each for each in left if each not in refused]
        return [wish for each in chosen if (wish := self._wish(each))]

    def _names_a_category(self, reading: Reading) -> bool:
        return not reading.named and category_key(reading.text, self._language) in self._categories

    def _judge(self, reading: Reading) -> Wish | None:
        if reading.price and reading.price.is_certain:
            return Wish(reading)
        context, own = self._context(reading), words(reading.text, self._language)
        titled = self._index.holding(own) if own else np.zeros(0, np.int32)
        if reading.price:
            return None if context[titled].any() else Wish(reading)

        attributes = self._by_likelihood(reading, context)
        if not attributes:
            return None
        fit = self._fit(reading, attributes)
        stated = np.count_nonzero(context & fit.astype(bool))
        silent = ~self._specs.stating(attributes[0], self._size)
        if reading.named:  # a name's "4 GB" may be of something else than the RAM that it states
            titled = titled[silent[titled] | (fit[titled] > 0)]
        only_titled = np.count_nonzero(context[titled] & (fit[titled] == 0))
        if stated:
            is_meant = bool(
                only_titled <= stated * (10 if reading.named and reading.measure else 1)
            )
        else:  # to be dropped, unless the words are merely stated elsewhere, as in descriptions
            mentioning = reduce(np.logical_and, map(self._mentioning, own), context & silent)
            is_meant = not only_titled and not mentioning.any()
        if not is_meant:
            return None
        known = fit[titled]
        fit[titled] = np.where(known, known + (FULLY - STATED), NAMED)
        return Wish(reading, attributes[0], self._label(reading, attributes[0]), fit)

    def _by_likelihood(self, reading: Reading, context: Mask) -> list[int]:
        """The attributes that have the value, by how many of the products in question state it."""
        glossary, (facts, is_whole) = self._specs.glossary, reading.phrase
        if not len(facts):
            stating = {
                attribute: np.count_nonzero(context & self._specs.stating(attribute, self._size))
                for attribute in sorted(reading.lacking)[: 2 * _ATTRIBUTES_HEEDED]
            }
            return sorted(filter(stating.__getitem__, stating), key=lambda each: -stating[each])
        if (glossary.attribute[facts] == glossary.attribute[facts[0]]).all():
            return [int(glossary.attribute[facts[0]])]
        worth = np.zeros(len(glossary.keys))
        worth[facts] = 1
        worth[facts[is_whole]] = 3
        if reading.measure and reading.measure.unit:
            worth[facts[glossary.families[facts] == _BARE]] = 0.1
        pairs = self._specs.links.having(np.unique(facts))
        votes = worth[pairs.numbers] * (context[pairs.products] + 1e-6)
        totals = np.bincount(glossary.attribute[pairs.numbers], votes)
        best = np.argsort(-totals, kind="stable")[:_ATTRIBUTES_HEEDED]
        # A bare 16 may be 16 inches under the likeliest attribute, but not under any other too.
        sure = set(glossary.attribute[facts[worth[facts] >= 1]].tolist()) | reading.named
        return [
            each for each in best.tolist() if totals[each] and (each == best[0] or each in sure)
        ]

    def _fit(self, reading: Reading, attributes: Sequence[int]) -> Array:
        """Shops name one thing differently, so a product that lacks one attribute has the next."""
        fit = np.zeros(self._size, np.uint8)
        facts, is_whole = reading.phrase
        for place, attribute in reversed(list(enumerate(attributes))):
            own = self._specs.glossary.attribute[facts] == attribute
            if place < len(attributes) - 1 and attribute != BRAND:
                fit *= ~self._specs.stating(attribute, self._size)
            has_whole = is_whole[own].any()
            fit[self._holders(facts[own & ~is_whole])] = IN_PART if has_whole else STATED
            fit[self._holders(facts[own & is_whole])] = STATED
        return fit

    def _holders(self, facts: Ints) -> Ints:
        return self._specs.links.having(np.unique(facts)).products

    def _label(self, reading: Reading, attribute: int) -> str:
        facts, is_whole = reading.phrase
        whole = facts[is_whole & (self._specs.glossary.attribute[facts] == attribute)]
        return self._specs.glossary.label(whole[0]) if len(whole) and not reading.limit else ""

    def _context(self, reading: Reading) -> Mask:
        """The products that have most of the query's other words."""
        others = " ".join([*self._pieces[: reading.start], *self._pieces[reading.end :]])
        counts = self._listed.astype(np.uint8)
        for word in set(words(others, self._language)):
            if word.isalpha():
                counts += self._mentioning(word)
        return np.asarray(counts == max(counts.max(), 1))

    def _find_mentioning(self, word: str) -> Mask:
        mask = np.zeros(self._size, bool)
        mask[self._index.matches(word).ids] = True
        return mask

    @cached_property
    def _listed(self) -> Mask:
        return np.asarray(self._index.segment_of != GONE)


@lru_cache(maxsize=20_000)
def category_key(name: str, language: str) -> bytes:
    return terms(tokens(name, language), language).tobytes()
