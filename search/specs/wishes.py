"""Which readings of a query the shopper means, and which products meet each.

The glossary knows that Apple is a brand. Only the products that fit the rest of the query can
tell that "apple juice" does not ask for it.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, reduce

import numpy as np

from core.arrays import Array, Ints, Mask
from search.index import Index
from search.marks import CATEGORY_NOUN, IN_HEAD, IN_TITLE, TITLE_NOUN
from search.specs.glossary import BARE, BRAND, NO_PHRASE
from search.specs.measures import tokens
from search.specs.parsing import Reading, likeliest
from search.specs.table import Specs
from search.specs.wording import FREE
from search.words import terms, words

# How well a product meets a wish, in hundredths: by being called that, by stating it and having it
# in its name, by either of those, by a longer value, or by its description.
CALLED, FULLY, STATED, NAMED, IN_PART, MENTIONED = 125, 100, 92, 85, 72, 55
_FEW_VALUES = 50
_MOST_TITLES_READ = 1000
_ATTRIBUTES_HEEDED = 4
_MOST_SECOND_THOUGHTS = 8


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
        if reading.price and reading.price.is_marked:
            return Wish(reading)
        context = self._context(reading)
        doubtful = reading.limit.words if reading.limit and reading.limit.is_doubtful else ""
        if doubtful and context[self._holding(words(doubtful, self._language))].any():
            return None  # the Max of "Pro Max 256 GB"
        own = words(reading.text, self._language)
        if reading.price:
            return None if self._is_in_names(reading, own, context) else Wish(reading)
        attributes = self._by_likelihood(reading, context)
        if reading.named and attributes and not (context & self._stating(attributes[0])).any():
            # Shoes have a size, though only watches have a size 42.
            lacking = replace(reading, phrase=NO_PHRASE, lacking=reading.named)
            if reading.measure and (others := self._by_likelihood(lacking, context)):
                reading, attributes = lacking, others
        if not attributes or self._is_far_fetched(reading, own, attributes[0], context):
            return None
        # The words of "without sugar" are no sign that a product has none.
        own = [] if reading.is_negative and FREE not in own else own
        fit = self._fit(reading, attributes) * self._index.for_sale
        if not self._complete(reading, fit, own, attributes[0], context):
            return None
        return Wish(reading, attributes[0], self._label(reading, attributes[0]), fit)

    def _is_in_names(self, limit: Reading, own: Sequence[str], context: Mask) -> bool:
        """As in "under 12 football shirt" or "up to 24 hours", which name no price."""

        def titles_with(phrase: Sequence[str]) -> int:
            return len(self._in_a_row(self._holding(phrase), phrase, context, IN_TITLE))

        counted = [*own[-1:], *self._following(limit)]
        if len(counted) > 1 and titles_with(counted):
            return True
        return bool(20 * titles_with(own) >= np.count_nonzero(context))

    def _is_far_fetched(
        self, reading: Reading, own: Sequence[str], attribute: int, context: Mask
    ) -> bool:
        glossary, facts = self._specs.glossary, reading.phrase.facts
        if reading.named or not len(facts) or glossary.is_yes_or_no(facts[0]):
            return False
        values = int(glossary.value_counts[attribute])
        if reading.measure:  # 50 g is no "Reviews: 50" where products state their grams
            is_bare = glossary.families[facts[glossary.attribute[facts] == attribute]] == BARE
            if not (reading.measure.unit and is_bare.all()):
                return False
            with_unit = np.count_nonzero(context[self._holding(own[-1:])])
            return bool(values > _FEW_VALUES or 20 * with_unit > np.count_nonzero(context))
        # Tags and the like, of which nearly every product has its own.
        is_own = values > _FEW_VALUES and 2 * values > np.count_nonzero(self._stating(attribute))
        if is_own and attribute != BRAND:
            return True
        if own and attribute not in (BRAND, glossary.attributes.get("color")):
            # "Type: Sleeve" says what the thing is, which is for the words to find.
            ids, marks = self._index.postings(self._index.terms(own[-1:])[0])
            is_noun = marks[context[ids]] & (TITLE_NOUN | CATEGORY_NOUN) > 0
            if 2 * np.count_nonzero(is_noun) > len(is_noun):
                return True
        joined = "".join(own if len(own) > 1 else [*own, *self._following(reading)])
        if joined.isalpha() and joined not in own:  # sun screen is not by Sun
            return len(self._holding([joined])) > len(self._holders(facts))
        return False

    def _following(self, reading: Reading) -> list[str]:
        return words(" ".join(self._pieces[reading.end : reading.end + 2]), self._language)[:1]

    def _stating(self, attribute: int) -> Mask:
        return self._specs.stating(attribute, self._size)

    def _complete(
        self, reading: Reading, fit: Array, own: Sequence[str], attribute: int, context: Mask
    ) -> bool:
        """Adds the products that have the words without stating the value. False if they show
        that the words mean something else here."""
        facts, silent = reading.phrase.facts, ~self._stating(attribute)
        is_yes_or_no = len(facts) and self._specs.glossary.is_yes_or_no(facts[0])
        titled = self._holding(own)
        if reading.named or is_yes_or_no:  # what a product states overrules its name
            titled = titled[silent[titled] | (fit[titled] > 0)]
        stated = int(np.count_nonzero(context & fit.astype(bool)))
        only_titled = np.count_nonzero(context[titled] & (fit[titled] == 0))
        mentioning = reduce(np.logical_and, map(self._mentioning, own), silent) & bool(own)

        if not stated:  # a wish to drop, unless the words are borne out in some other way
            if only_titled or (context & mentioning).any():
                return False
            if not reading.measure:
                return bool(fit.any() or not len(facts))
        elif only_titled > stated * (10 if reading.named and reading.measure else 1):
            return False

        phrase = [*own, *self._following(reading)]
        called = self._in_a_row(titled, phrase, context, IN_TITLE | IN_HEAD)
        is_a_name = len(phrase) > 1 and not (reading.measure or is_yes_or_no)
        if is_a_name and 10 * np.count_nonzero(fit[called] == 0) >= max(stated, 1):
            return False  # green tea, beside a few green tea cups
        called = called[fit[called] != IN_PART]
        if all(map(str.isalpha, own)):
            np.maximum(fit, mentioning * np.uint8(MENTIONED), out=fit)
        known = fit[titled]
        fit[titled] = np.where(known > MENTIONED, known + (FULLY - STATED), NAMED)
        if len(phrase) > 1:
            fit[called] = CALLED
        return True

    def _holding(self, phrase: Sequence[str]) -> Ints:
        return self._index.holding(phrase) if phrase else np.zeros(0, np.intp)

    def _in_a_row(self, ids: Ints, phrase: Sequence[str], context: Mask, flags: int) -> Ints:
        ids = ids[context[ids]][:_MOST_TITLES_READ]
        if not len(ids):
            return ids
        return ids[self._index.in_a_row(ids, self._index.terms(phrase), flags=flags)]

    def _by_likelihood(self, reading: Reading, context: Mask) -> list[int]:
        """The attributes that have the value, by how many of the products in question state it."""
        glossary, (facts, is_whole, *_) = self._specs.glossary, reading.phrase
        if not len(facts):
            stating = {
                attribute: np.count_nonzero(context & self._stating(attribute))
                for attribute in sorted(reading.lacking)[: 2 * _ATTRIBUTES_HEEDED]
            }
            return sorted(filter(stating.__getitem__, stating), key=lambda each: -stating[each])
        if (glossary.attribute[facts] == glossary.attribute[facts[0]]).all():
            return [int(glossary.attribute[facts[0]])]
        worth = np.zeros(len(glossary.keys))
        worth[facts] = 1
        worth[facts[is_whole]] = 3
        if reading.measure and reading.measure.unit:
            worth[facts[glossary.families[facts] == BARE]] = 0.1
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
        facts, is_whole, *_ = reading.phrase
        for place, attribute in reversed(list(enumerate(attributes))):
            own = self._specs.glossary.attribute[facts] == attribute
            if place < len(attributes) - 1 and attribute != BRAND:
                fit *= ~self._stating(attribute)
            has_whole = is_whole[own].any()
            fit[self._holders(facts[own & ~is_whole])] = IN_PART if has_whole else STATED
            fit[self._holders(facts[own & is_whole])] = STATED
        return fit

    def _holders(self, facts: Ints) -> Ints:
        return self._specs.links.having(np.unique(facts)).products

    def _label(self, reading: Reading, attribute: int) -> str:
        facts, is_whole, *_ = reading.phrase
        whole = facts[is_whole & (self._specs.glossary.attribute[facts] == attribute)]
        return self._specs.glossary.label(whole[0]) if len(whole) and not reading.limit else ""

    def _context(self, reading: Reading) -> Mask:
        """The products that have most of the query's other words."""
        others = " ".join([*self._pieces[: reading.start], *self._pieces[reading.end :]])
        counts = self._index.for_sale.astype(np.uint8)
        for word in set(words(others, self._language)):
            if word.isalpha():
                counts += self._mentioning(word)
        return np.asarray(counts == max(counts.max(), 1))

    def _find_mentioning(self, word: str) -> Mask:
        mask = np.zeros(self._size, bool)
        mask[self._index.matches(word).ids] = True
        return mask


@lru_cache(maxsize=20_000)
def category_key(name: str, language: str) -> bytes:
    return terms(tokens(name, language), language).tobytes()
