"""Why two listings may not be merged unseen, however well they score.

The less a model code proves, the more the rest must agree.
"""

from collections.abc import Iterator
from itertools import chain

from catalog.matching.comparing.brands import Brand
from catalog.matching.comparing.codes import is_specific
from catalog.matching.comparing.differences import (
    differing_details,
    have_other_barcodes,
    unequal_statements,
    unmatched,
)
from catalog.matching.comparing.evidence import Evidence
from catalog.matching.comparing.profiles import Profile
from catalog.matching.comparing.relations import Code, unshared_codes
from catalog.matching.comparing.vocabulary import ACCESSORIES, AFTER_CODES, EDITIONS

# The widest ratio of prices for a merge.
_DEAREST_BY_CODE, _DEAREST_BY_TEXT = 2.5, 1.8


def doubt(pair: Evidence, *, is_code_shared: bool = False) -> str:
    """Empty if there is none. `is_code_shared` says that other products have the code too."""
    # One may give a code where the other does not.
    codes = set(filter(is_specific, pair.one.codes | pair.other.codes))
    strays = [terms - codes for terms in pair.stray_terms]
    doubts = [_despite_a_code(pair)]
    if pair.code is not Code.SAME or is_code_shared:
        doubts.append(_about_the_variant(pair))
    if pair.code is not Code.SAME or (is_code_shared and all(strays)):
        doubts.append(_about_the_words(pair, strays[0] | strays[1]))
    return next(chain(*doubts), "")


def is_stand_in(pair: Evidence) -> bool:
    """Whether one is an accessory to the other, or another maker's copy of it."""
    is_copy = pair.one.is_aftermarket != pair.other.is_aftermarket
    return is_copy or pair.brand is not Brand.SAME or any(_about_accessories(pair))


def _despite_a_code(pair: Evidence) -> Iterator[str]:
    one, other = pair.one, pair.other
    yield from pair.contradictions
    if have_other_barcodes(one, other):
        yield "The barcodes differ"
    if pair.brand is not Brand.SAME:
        yield "The brands differ" if pair.brand is Brand.OTHER else "The brand is unclear"
    has_own_codes = any(all(map(is_specific, codes)) for codes in unshared_codes(one, other))
    is_stated_alike = one.stated_code and one.stated_code == other.stated_code
    if (
        pair.has_sibling_codes
        or pair.code in (Code.EXTENDED, Code.OTHER)
        or (has_own_codes and not is_stated_alike)
    ):
        yield "The model codes differ"
    if (pair.price_ratio or 1) > (_DEAREST_BY_CODE if pair.code is Code.SAME else _DEAREST_BY_TEXT):
        yield "The prices are far apart"
    if one.variants and one.variants.isdisjoint(other.variants):
        yield "They have no variant in common"
    yield from _about_accessories(pair)
    for ours, _, strays in _sides(pair):
        for code in sorted(pair.shared_codes):
            word = ours.own_spelling.word_after(code) or ""
            if word in strays - AFTER_CODES and (word in EDITIONS or len(word) <= 2):
                yield _only_one_says(word)


def _about_accessories(pair: Evidence) -> Iterator[str]:
    """A case may carry the brand and the code of the camera that it is for."""
    for ours, theirs, strays in _sides(pair):
        if theirs.leading_words.isdisjoint(ACCESSORIES):
            words = sorted(strays & ACCESSORIES & ours.leading_words)
            yield from (_only_one_says(word) for word in words if not theirs.described.has(word))
        for code in pair.shared_codes:
            is_fitted = ours.fitted.has(code) and not theirs.fitted.has(code)
            if is_fitted and any(map(ours.fitted.has, theirs.brand_words[:1])):
                yield "One may be made to fit the other"


def _about_the_variant(pair: Evidence) -> Iterator[str]:
    one, other = pair.one, pair.other
    for name in differing_details(one, other):
        yield f"“{name[:60]}” differs"
    if any(pair.stray_numbers) or unmatched(one, other) or unmatched(other, one):
        yield "They do not state the same sizes and numbers"
    for dimension, _, _ in unequal_statements(one, other):
        yield f"They do not state the same {dimension}"
    yield from map(_only_one_says, sorted(pair.stray_editions))


def _about_the_words(pair: Evidence, strays: set[str]) -> Iterator[str]:
    yield from map(_only_one_says, sorted(strays))
    said = min(len(each.terms) + len(each.quantities.numbers) for each in (pair.one, pair.other))
    if said < (3 if pair.one.maker or pair.other.maker else 4):
        yield "The titles say too little"


def _sides(pair: Evidence) -> Iterator[tuple[Profile, Profile, set[str]]]:
    yield pair.one, pair.other, pair.stray_terms[0]
    yield pair.other, pair.one, pair.stray_terms[1]


def _only_one_says(word: str) -> str:
    return f"Only one says “{word[:60]}”"
