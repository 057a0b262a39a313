"""What speaks for and against two listings being one product, and how much."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import chain
from typing import Protocol

from catalog.matching.comparing import vocabulary as known
from catalog.matching.comparing.codes import abbreviates, extension, is_specific
from catalog.matching.comparing.differences import (
    contradictions,
    differing_details,
    have_other_barcodes,
    have_sibling_codes,
    unmatched,
)
from catalog.matching.comparing.profiles import Profile

# Points for each sign, in log-odds. docs/matching.md says how they were chosen.
WEIGHTS = {
    "bias": -6.0,
    "likeness": 7.0,
    "inclusion": 2.0,
    "same barcode": 15.0,
    "same code": 7.0,
    "same family": 2.5,
    "code mentioned": 3.5,
    "code extended": 3.5,
    "sibling codes": -3.0,
    "other codes": -1.0,
    "contradictions": -3.5,
    "other numbers": -1.5,
    "other words": -2.0,
    "other edition": -1.0,
    "other brand": -2.5,
    "other barcodes": -4.0,
    "price gap": -2.0,
}
_NUMBER_WEIGHT = 3.0
_USUAL_PRICE_GAP = 0.2
# Above these ratios of prices, a pair is not merged unseen.
_DEAREST_BY_CODE, _DEAREST_BY_TEXT = 2.5, 1.8


class Rarity(Protocol):
    """What the store's own listings say about a word."""

    def weight(self, term: str) -> float: ...

    def is_common(self, code: str) -> bool: ...


class Code(Enum):
    SAME = "same code"
    FAMILY = "same family"  # the same, but too short or too common to name one product
    MENTIONED = "code mentioned"  # in the description, or as what the other fits
    EXTENDED = "code extended"
    OTHER = "other codes"
    NONE = ""


class Brand(Enum):
    SAME = "same"
    UNCLEAR = "unclear"
    OTHER = "other"


@dataclass(eq=False)
class Evidence:
    one: Profile
    other: Profile
    rarity: Rarity

    @property
    def _both_ways(self) -> tuple[tuple[Profile, Profile], ...]:
        return (self.one, self.other), (self.other, self.one)

    @cached_property
    def score(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.signs().items())

    def signs(self) -> dict[str, float]:
        shares, strays = zip(*(self._coverage(*pair) for pair in self._both_ways), strict=True)
        signs = {
            "bias": 1,
            "likeness": math.sqrt(shares[0] * shares[1]),
            "inclusion": max(shares),
            "same barcode": not self.one.barcodes.isdisjoint(self.other.barcodes),
            "sibling codes": self._has_sibling_codes,
            "contradictions": min(len(self.contradictions), 2),
            "other numbers": all(self._stray_numbers),
            "other words": min(strays),
            "other edition": bool(self._stray_editions),
            "other brand": self.brand is Brand.OTHER,
            "other barcodes": have_other_barcodes(self.one, self.other),
            "price gap": min(math.log(self._price_ratio), 1.5)
            if self._price_ratio
            else _USUAL_PRICE_GAP,
        }
        return signs if self.code is Code.NONE else signs | {self.code.value: 1}

    def doubt(self, *, is_code_shared: bool = False) -> str:
        """Why the two may not be merged unseen, however well they score.

        The less a code proves, the more the rest must agree.
        """
        doubts = [self._doubts_despite_a_code()]
        if self.code is not Code.SAME or is_code_shared:
            doubts.append(self._doubts_about_the_variant())
        if self.code is not Code.SAME or (is_code_shared and all(self._stray_words)):
            doubts.append(self._doubts_about_the_words())
        return next(chain(*doubts), "")

    def _doubts_despite_a_code(self) -> Iterator[str]:
        one, other = self.one, self.other
        yield from self.contradictions
        if have_other_barcodes(one, other):
            yield "The barcodes differ"
        if self.brand is not Brand.SAME:
            yield "The brands differ" if self.brand is Brand.OTHER else "The brand is unclear"
        if self._has_sibling_codes or self.code in (Code.EXTENDED, Code.OTHER):
            yield "The model codes differ"
        if self._price_ratio > (_DEAREST_BY_CODE if self.code is Code.SAME else _DEAREST_BY_TEXT):
            yield "The prices are far apart"
        if one.variants and one.variants.isdisjoint(other.variants):
            yield "They have no variant in common"
        if word := self._stray_accessory or self._code_suffix:
            yield f"Only one says “{word}”"

    def _doubts_about_the_variant(self) -> Iterator[str]:
        one, other = self.one, self.other
        for name in differing_details(one, other):
            yield f"“{name}” differs"
        if any(self._stray_numbers) or unmatched(one, other) or unmatched(other, one):
            yield "They do not state the same sizes and numbers"
        for dimension in sorted(one.statements.keys() | other.statements.keys()):
            if one.statements.get(dimension) != other.statements.get(dimension):
                yield f"They do not state the same {dimension.removesuffix(' number')}"
        for word in sorted(self._stray_editions):
            yield f"Only one says “{word}”"

    def _doubts_about_the_words(self) -> Iterator[str]:
        one, other = self.one, self.other
        for word in sorted(self._stray_words[0] | self._stray_words[1]):
            yield f"Only one says “{word}”"
        said = min(len(each.terms) + len(each.quantities.numbers) for each in (one, other))
        if said < (3 if one.maker or other.maker else 4):
            yield "The titles say too little"

    @property
    def _stray_words(self) -> tuple[set[str], set[str]]:
        """One may give its code where the other does not, if the code names one product."""
        codes = set(filter(is_specific, self.one.codes | self.other.codes))
        return self._stray_terms[0] - codes, self._stray_terms[1] - codes

    @property
    def is_stand_in(self) -> bool:
        """Whether one is an accessory to the other, or another maker's copy of it."""
        is_copy = self.one.is_aftermarket != self.other.is_aftermarket
        return is_copy or self.brand is Brand.OTHER or bool(self._stray_accessory)

    @cached_property
    def contradictions(self) -> list[str]:
        return contradictions(self.one, self.other)

    @cached_property
    def brand(self) -> Brand:
        return compare_brands(self.one, self.other)

    @cached_property
    def shared_codes(self) -> set[str]:
        return shared_codes(self.one, self.other)

    @cached_property
    def code(self) -> Code:
        def names_one_product(code: str) -> bool:
            return is_specific(code) and not self.rarity.is_common(code)

        stated = {self.one.stated_code, self.other.stated_code}
        is_overruled = "" not in stated and stated.isdisjoint(self.shared_codes)
        extensions = list(self._extensions())
        if any(map(names_one_product, self.shared_codes)) and not is_overruled:
            # "SH 350" stands in the title "SH 350 IP", whose model column says more.
            return (
                Code.EXTENDED
                if "" not in stated
                and len(stated) == 2
                and extension(*sorted(stated, key=len))
                and not stated <= self.shared_codes
                and not any(self._is_explained(*each[1:]) for each in extensions)
                else Code.SAME
            )
        if any(names_one_product(code) and self._is_explained(*ends) for code, *ends in extensions):
            return Code.SAME
        for ours, theirs in self._both_ways:
            for code in filter(names_one_product, ours.codes - self.shared_codes):
                if theirs.spelling.has(code) or (theirs.description and theirs.described.has(code)):
                    return Code.MENTIONED
        if extensions:
            return Code.EXTENDED
        if self.shared_codes:
            return Code.FAMILY
        return Code.OTHER if self.one.codes and self.other.codes else Code.NONE

    def _extensions(self) -> Iterator[tuple[str, str, str]]:
        for ours, theirs in self._both_ways:
            for short in ours.codes:
                for long in theirs.codes - self.shared_codes:
                    if short != long and (ends := extension(short, long)):
                        yield short, *ends

    def _is_explained(self, before: str, after: str) -> bool:
        """Whether a code's extra letters only stand for the brand, or the colour of both."""
        colours = [each.statements.get("colour", frozenset()) for each in (self.one, self.other)]
        brands = self.one.brand_words[:1] + self.other.brand_words[:1]
        return (not before or any(len(before) > 1 and abbreviates(before, b) for b in brands)) and (
            not after or any(abbreviates(after, colour) for colour in colours[0] & colours[1])
        )

    @cached_property
    def _has_sibling_codes(self) -> bool:
        return have_sibling_codes(self.one, self.other)

    @cached_property
    def _price_ratio(self) -> float:
        prices = self.one.price, self.other.price
        return max(prices[0] / prices[1], prices[1] / prices[0]) if prices[0] and prices[1] else 0

    @cached_property
    def _stray_terms(self) -> list[set[str]]:
        return [stray_terms(*pair) for pair in self._both_ways]

    @cached_property
    def _stray_numbers(self) -> list[frozenset[float]]:
        return [_stray_numbers(*pair) for pair in self._both_ways]

    @cached_property
    def _stray_editions(self) -> set[str]:
        return (self._stray_terms[0] | self._stray_terms[1]) & known.EDITIONS

    @property
    def _stray_accessory(self) -> str:
        """A case may carry the code of the camera that it is for."""
        for (ours, theirs), strays in zip(self._both_ways, self._stray_terms, strict=True):
            is_one_too = not theirs.leading_words.isdisjoint(known.ACCESSORIES)
            words = strays & known.ACCESSORIES & ours.leading_words
            if words and not is_one_too:
                return min(words)
        return ""

    @property
    def _code_suffix(self) -> str:
        for (ours, _), strays in zip(self._both_ways, self._stray_terms, strict=True):
            for code in sorted(self.shared_codes):
                word = ours.own_spelling.word_after(code) or ""
                if word in strays and (word in known.EDITIONS or len(word) <= 2):
                    return word
        return ""

    def _coverage(self, ours: Profile, theirs: Profile) -> tuple[float, float]:
        """The share of our words' weight that they have too, and that of the plain words left."""
        side = ours is self.other
        weight: Callable[[str], float] = self.rarity.weight
        codes = ours.codes - self.shared_codes  # weighed as signs of their own
        whole = sum(map(weight, ours.terms - codes)) + _NUMBER_WEIGHT * len(ours.quantities.numbers)
        # A word cut short or misspelt is half there.
        stray = sum(
            weight(term) / (2 if len(term) > 3 and term[:4] in theirs.spelling.letters else 1)
            for term in self._stray_terms[side] - codes
        )
        if not whole:
            return 0, 0
        return max(
            0, 1 - (stray + _NUMBER_WEIGHT * len(self._stray_numbers[side])) / whole
        ), stray / whole


def shared_codes(one: Profile, other: Profile) -> set[str]:
    return {
        code
        for ours, theirs in ((one, other), (other, one))
        for code in ours.codes
        if code in theirs.codes or theirs.own_spelling.has(code)
    }


def stray_terms(ours: Profile, theirs: Profile) -> set[str]:
    """Our words that they lack, whether written apart or together."""
    strays = set(ours.terms - theirs.vocabulary)
    for compound in ours.compounds.keys() & theirs.terms:
        strays.difference_update(ours.compounds[compound])
    for code in theirs.codes - ours.codes:
        if ours.spelling.has(code):  # with spaces
            strays = {term for term in strays if term not in code}
    return {term for term in strays if term.isalpha() or not theirs.spelling.has(term)}


def _stray_numbers(ours: Profile, theirs: Profile) -> frozenset[float]:
    strays = ours.quantities.numbers - theirs.numbers
    if strays and ours.measures:
        return strays - {each.number for each in ours.measures.difference(unmatched(ours, theirs))}
    return strays


def compare_brands(one: Profile, other: Profile) -> Brand:
    ours, theirs = one.brand_words, other.brand_words
    if one.maker and other.maker:
        shorter, longer = sorted((one.maker, other.maker), key=len)
        initials = {"".join(word[0] for word in words) for words in (ours, theirs)}
        if (
            longer.startswith(shorter)
            or shorter in initials
            or ours[0] in theirs
            or theirs[0] in ours
            or (len(ours[0]) > 3 and ours[0] == theirs[0])
        ):
            return Brand.SAME
    is_named = any(
        words
        and (
            words[0] in profile.leading_words
            or profile.own_spelling.has(words[0])
            or profile.spelling.letters.startswith(words[0])
        )
        for words, profile in ((ours, other), (theirs, one))
    )
    if is_named:
        is_disputed = bool(one.brand and other.brand)
        return Brand.UNCLEAR if is_disputed else Brand.SAME
    return Brand.OTHER if ours and theirs else Brand.UNCLEAR


def could_be_one(one: Profile, other: Profile) -> bool:
    """A quick test that needs no knowledge of the store: nothing against, and something for."""
    if contradictions(one, other):
        return False
    if not one.barcodes.isdisjoint(other.barcodes):
        return True
    if have_other_barcodes(one, other) or have_sibling_codes(one, other):
        return False
    if any(map(is_specific, shared_codes(one, other))):
        return True
    if compare_brands(one, other) is Brand.OTHER:
        return False
    if _stray_numbers(one, other) and _stray_numbers(other, one):
        return False
    words = [each.terms.difference(each.brand_words) for each in (one, other)]
    strays = [words[0] & stray_terms(one, other), words[1] & stray_terms(other, one)]
    return known.EDITIONS.isdisjoint(strays[0] | strays[1]) and any(
        len(its_strays) < len(its_words) / 3
        for its_strays, its_words in zip(strays, words, strict=True)
    )
