"""What speaks for and against two listings being one product, and how much."""

import math
from dataclasses import dataclass
from typing import Protocol

from catalog.matching.comparing.brands import Brand, compare_brands
from catalog.matching.comparing.codes import is_specific
from catalog.matching.comparing.differences import (
    contradictions,
    have_other_barcodes,
    price_ratio,
    unmatched,
)
from catalog.matching.comparing.profiles import Profile
from catalog.matching.comparing.relations import (
    Code,
    have_sibling_codes,
    relate_codes,
    shared_codes,
)
from catalog.matching.comparing.vocabulary import EDITIONS

# Points for each sign, roughly in log-odds. docs/matching.md says how they were chosen.
WEIGHTS = {
    "bias": -8.0,
    "likeness": 8.5,
    "inclusion": 2.5,
    "same barcode": 15.0,
    "same code": 8.0,
    "same family": 2.5,
    "family declared": 2.5,
    "code mentioned": 4.0,
    "code extended": 4.0,
    "sibling codes": -5.5,
    "other codes": -0.7,
    "other models": -1.5,
    "contradictions": -4.0,
    "other numbers": -1.5,
    "other words": -1.5,
    "other edition": -0.5,
    "other brand": -3.0,
    "other barcodes": -4.0,
    "price gap": -3.5,
}
_NUMBER_WEIGHT = 3.0
# The logarithm of the ratio of prices: what is assumed without them, and the most that counts.
_USUAL_PRICE_GAP, _WIDEST_PRICE_GAP = 0.2, 1.5


class Rarity(Protocol):
    """What the store's own listings say about a word."""

    def weight(self, term: str) -> float: ...

    def is_common(self, code: str) -> bool: ...


@dataclass(eq=False)
class Evidence:
    one: Profile
    other: Profile
    rarity: Rarity

    def __post_init__(self) -> None:
        one, other = self.one, self.other
        self.contradictions = contradictions(one, other)
        self.brand = compare_brands(one, other)
        self.shared_codes = shared_codes(one, other)
        self.code = relate_codes(one, other, self.shared_codes, self.rarity.is_common)
        self.is_code_declared = bool(self.shared_codes & {one.declared_code, other.declared_code})
        # A model column gives the thing's own code. A title may give that of what it fits.
        self.is_stated_by_both = one.stated_code == other.stated_code != ""
        self.has_sibling_codes = have_sibling_codes(one, other)
        self.stray_terms = stray_terms(one, other), stray_terms(other, one)
        self.stray_numbers = stray_numbers(one, other), stray_numbers(other, one)
        self.stray_editions = EDITIONS & (self.stray_terms[0] | self.stray_terms[1])
        self._shares, self._strays = zip(self._coverage(0), self._coverage(1), strict=True)
        self.likeness = math.sqrt(self._shares[0] * self._shares[1])
        self.price_ratio = price_ratio(one, other)
        self.score = sum(WEIGHTS[name] * value for name, value in self.signs().items())

    def signs(self) -> dict[str, float]:
        one, other = self.one, self.other
        models = {one.stated_code, other.stated_code}
        price_gap = math.log(self.price_ratio) if self.price_ratio else _USUAL_PRICE_GAP
        signs = {
            "bias": 1,
            "likeness": self.likeness,
            "inclusion": max(self._shares),
            "same barcode": not one.barcodes.isdisjoint(other.barcodes),
            "family declared": self.code is Code.FAMILY and self.is_code_declared,
            "sibling codes": self.has_sibling_codes,
            "other models": self.code is Code.OTHER and "" not in models,
            "contradictions": min(len(self.contradictions), 2),
            "other numbers": all(self.stray_numbers),
            "other words": min(self._strays),
            "other edition": bool(self.stray_editions),
            # A title's first word is only a guess at its brand.
            "other brand": (self.brand is Brand.OTHER) / (1 if one.maker and other.maker else 2),
            "other barcodes": have_other_barcodes(one, other),
            "price gap": min(price_gap, _WIDEST_PRICE_GAP),
        }
        return signs if self.code is Code.NONE else signs | {self.code.value: 1}

    def _coverage(self, side: int) -> tuple[float, float]:
        """The share of one side's weight that the other has too, and that of the words it lacks."""
        ours, theirs = (self.other, self.one) if side else (self.one, self.other)
        weight = self.rarity.weight
        codes = ours.codes - self.shared_codes  # weighed as signs of their own
        whole = sum(map(weight, ours.terms - codes)) + _NUMBER_WEIGHT * len(ours.quantities.numbers)
        if not whole:
            return 0, 0
        words = sum(
            weight(term) / (2 if _is_half_there(term, theirs) else 1)
            for term in self.stray_terms[side] - codes
        )
        numbers = _NUMBER_WEIGHT * len(self.stray_numbers[side])
        return max(0, 1 - (words + numbers) / whole), words / whole


def _is_half_there(term: str, listing: Profile) -> bool:
    """Cut short, misspelt, or only in the description."""
    return (
        len(term) > 3 and term[:4] in listing.spelling.letters
    ) or term in listing.described_words


def stray_terms(ours: Profile, theirs: Profile) -> set[str]:
    """Our words that they lack, whether written apart or together."""
    strays = set(ours.terms - theirs.vocabulary)
    for compound in ours.compounds.keys() & theirs.terms:
        strays.difference_update(ours.compounds[compound])
    for code in theirs.codes - ours.codes:
        if ours.spelling.has(code):  # with spaces
            strays = {term for term in strays if term not in code}
    return {term for term in strays if term.isalpha() or not theirs.spelling.has(term)}


def stray_numbers(ours: Profile, theirs: Profile) -> frozenset[float]:
    strays = ours.quantities.numbers - theirs.numbers
    if strays and ours.measures:
        return strays - {each.number for each in ours.measures.difference(unmatched(ours, theirs))}
    return strays


def could_be_one(one: Profile, other: Profile) -> bool:
    """A quick test that needs no knowledge of the store: nothing against, and something for."""
    if contradictions(one, other):
        return False
    if not one.barcodes.isdisjoint(other.barcodes):
        return True
    if have_other_barcodes(one, other) or have_sibling_codes(one, other):
        return False
    if one.maker and other.maker and compare_brands(one, other) is Brand.OTHER:
        return False
    if any(map(is_specific, shared_codes(one, other))):
        return True
    if stray_numbers(one, other) and stray_numbers(other, one):
        return False
    words = [each.terms.difference(each.brand_words) for each in (one, other)]
    strays = [words[0] & stray_terms(one, other), words[1] & stray_terms(other, one)]
    return EDITIONS.isdisjoint(strays[0] | strays[1]) and any(
        len(its_strays) < len(its_words) / 3
        for its_strays, its_words in zip(strays, words, strict=True)
    )
