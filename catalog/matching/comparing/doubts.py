"""Why two listings may not be merged unseen, however well they score.

The less a model code proves, the more the rest must agree.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

from catalog.matching.comparing import reasons
from catalog.matching.comparing.brands import Brand
from catalog.matching.comparing.cautions import PRICES_APART, cautions
from catalog.matching.comparing.codes import is_specific, names_a_series
from catalog.matching.comparing.differences import (
    CLOSE_PRICES,
    differing_details,
    have_other_barcodes,
    only_one_says,
    unequal_statements,
    unmatched,
)
from catalog.matching.comparing.evidence import Evidence
from catalog.matching.comparing.profiles import Profile
from catalog.matching.comparing.reasons import gettext_noop
from catalog.matching.comparing.relations import Code, have_codes_of_their_own
from catalog.matching.comparing.vocabulary import ACCESSORIES, AFTER_CODES, EDITIONS

# The widest ratios of prices for a merge.
_DEAREST_BY_COLUMNS, _DEAREST_BY_CODE, _DEAREST_BY_TEXT = 5, 2.5, 1.8
# How alike titles must be to bear out a code that does not prove enough alone.
_ALIKE, _VERY_ALIKE = 0.55, 0.7
_OTHER_NUMBERS = gettext_noop("They do not state the same sizes and numbers")


def doubt(pair: Evidence, namesakes: Sequence[Evidence] = ()) -> str:
    """Empty if there is none. `namesakes` are the rival pairs that have the same code."""
    # One may give a code where the other does not.
    codes = set(filter(is_specific, pair.one.codes | pair.other.codes))
    strays = [terms - codes for terms in pair.stray_terms]
    doubts = [_despite_a_code(pair)]
    is_rare = not pair.shared_codes or not all(map(pair.rarity.is_common, pair.shared_codes))
    is_by_code = (pair.code is Code.SAME and is_rare) or _is_borne_out(pair)
    is_proven = (
        is_by_code and is_rare and (pair.code is Code.SAME or _is_stated_and_priced_alike(pair))
    )
    if not is_proven or namesakes:
        doubts.append(_about_the_variant(pair))
    if not is_by_code or not all(each.contradictions for each in namesakes):
        doubts.append(_about_the_rest(pair, strays[0] | strays[1]))
    return next(chain(*doubts), "")


def is_stand_in(pair: Evidence) -> bool:
    """Whether one is an accessory to the other, a copy of it, a used one or several of it."""
    one, other = pair.one, pair.other
    return (
        one.is_aftermarket != other.is_aftermarket
        or one.is_second_hand_as_new != other.is_second_hand_as_new
        or pair.brand is not Brand.SAME
        or any(_about_accessories(pair))
    )


def _may_name_a_series(pair: Evidence) -> bool:
    """Whether one gives as its model another code than those that they share."""
    if not pair.shared_codes or pair.is_code_declared:
        return False
    declared = filter(None, (pair.one.declared_code, pair.other.declared_code))
    return any(all(code not in own for code in pair.shared_codes) for own in declared)


def _is_borne_out(pair: Evidence) -> bool:
    """A code that is short, common or only in the description counts if much else agrees."""
    one, other = pair.one, pair.other
    if any(len(word) == 1 for word in pair.stray_terms[0] | pair.stray_terms[1]):
        return False
    if pair.code is Code.SAME:
        return pair.likeness >= _ALIKE
    if pair.likeness < _ALIKE and not _is_stated_and_priced_alike(pair):
        return False
    are_spares = not ACCESSORIES.isdisjoint(one.leading_words & other.leading_words)
    if pair.code is Code.MENTIONED:
        fits = (ours.fitted.has(code) for ours, theirs, _ in _sides(pair) for code in theirs.codes)
        return are_spares or not any(fits)
    if pair.code is not Code.FAMILY or one.is_configurable or other.is_configurable:
        return False
    declared = pair.shared_codes & {one.declared_code, other.declared_code}
    return not all(map(names_a_series, declared)) and (
        are_spares or _are_priced_alike(pair) or pair.likeness >= _VERY_ALIKE
    )


def _is_stated_and_priced_alike(pair: Evidence) -> bool:
    return pair.is_stated_by_both and _are_priced_alike(pair)


def _are_priced_alike(pair: Evidence) -> bool:
    return pair.price_ratio is not None and pair.price_ratio <= CLOSE_PRICES


def _despite_a_code(pair: Evidence) -> Iterator[str]:
    one, other = pair.one, pair.other
    yield from pair.contradictions
    if have_other_barcodes(one, other):
        yield gettext_noop("The barcodes differ")
    if pair.brand is not Brand.SAME and not _is_brand_implied(pair):
        yield (
            gettext_noop("The brands differ")
            if pair.brand is Brand.OTHER
            else gettext_noop("The brand is unclear")
        )
    is_series = not pair.is_code_declared and have_codes_of_their_own(one, other)
    if pair.has_sibling_codes or pair.code in (Code.EXTENDED, Code.OTHER) or is_series:
        yield reasons.OTHER_CODES
    if _may_name_a_series(pair):
        if all(pair.stray_numbers):
            yield _OTHER_NUMBERS
        yield from map(only_one_says, sorted(pair.stray_editions))
    if (pair.price_ratio or 1) > _dearest(pair):
        yield PRICES_APART
    if one.variants and one.variants.isdisjoint(other.variants):
        yield gettext_noop("They have no variant in common")
    yield from _about_accessories(pair)
    yield from cautions(one, other)
    for ours, _, strays in _sides(pair):
        for code in sorted(pair.shared_codes):
            word = ours.own_spelling.word_after(code) or ""
            if word in strays - AFTER_CODES and (word in EDITIONS or len(word) <= 2):
                yield only_one_says(word)


def _dearest(pair: Evidence) -> float:
    if pair.code is not Code.SAME:
        return _DEAREST_BY_TEXT
    is_certain = pair.is_stated_by_both and pair.likeness >= _VERY_ALIKE
    return _DEAREST_BY_COLUMNS if is_certain else _DEAREST_BY_CODE


def _is_brand_implied(pair: Evidence) -> bool:
    one, other = pair.one, pair.other
    if one.brand and other.brand:
        # One column may name the parent firm. A copy would be cheaper.
        open_alike = bool(one.maker and other.maker) and one.sequence[:1] == other.sequence[:1]
        return pair.brand is Brand.UNCLEAR and open_alike and _is_stated_and_priced_alike(pair)
    # Copies of spare parts are sold under the original's code, with no brand.
    is_spare = not ACCESSORIES.isdisjoint(one.leading_words | other.leading_words)
    if pair.code is not Code.SAME or pair.likeness < _ALIKE or is_spare:
        return False
    return any(
        not ours.brand
        and (not ours.brand_words or not ours.described_words.isdisjoint(theirs.brand_words[:1]))
        for ours, theirs, _ in _sides(pair)
    )


def _about_accessories(pair: Evidence) -> Iterator[str]:
    """A case may carry the brand and the code of the camera that it is for."""
    for ours, theirs, strays in _sides(pair):
        # A code at the title's end, or in a column at a like price, is the accessory's own.
        is_own = (
            ours.closing_code in pair.shared_codes
            or (
                ours.stated_code in pair.shared_codes - ours.title_codes and _are_priced_alike(pair)
            )
            or (pair.code is Code.SAME and _is_stated_and_priced_alike(pair))
        )
        if not is_own and theirs.leading_words.isdisjoint(ACCESSORIES):
            words = sorted(strays & ACCESSORIES & ours.leading_words)
            yield from (only_one_says(word) for word in words if not theirs.described.has(word))
        for code in pair.shared_codes:
            is_fitted = ours.fitted.has(code) and not theirs.fitted.has(code)
            if is_fitted and any(map(ours.fitted.has, theirs.brand_words[:1])):
                yield gettext_noop("One may be made to fit the other")


def _about_the_variant(pair: Evidence) -> Iterator[str]:
    one, other = pair.one, pair.other
    for name in differing_details(one, other):
        yield reasons.DETAIL_DIFFERS % {"name": name[:60]}
    kinds = {each.kind for each in unmatched(one, other) + unmatched(other, one)}
    if all(pair.stray_numbers) or kinds & {"storage", "contents"}:
        yield _OTHER_NUMBERS
    for dimension, _, _ in unequal_statements(one, other):
        yield reasons.DIMENSION_UNSTATED % {"dimension": dimension}
    yield from map(only_one_says, sorted(pair.stray_editions))


def _about_the_rest(pair: Evidence, strays: set[str]) -> Iterator[str]:
    if (
        any(pair.stray_numbers)
        or unmatched(pair.one, pair.other)
        or unmatched(pair.other, pair.one)
    ):
        yield _OTHER_NUMBERS
    yield from map(only_one_says, sorted(strays))
    said = min(len(each.terms) + len(each.quantities.numbers) for each in (pair.one, pair.other))
    if said < (3 if pair.one.maker or pair.other.maker else 4):
        yield gettext_noop("The titles say too little")


def _sides(pair: Evidence) -> Iterator[tuple[Profile, Profile, set[str]]]:
    yield pair.one, pair.other, pair.stray_terms[0]
    yield pair.other, pair.one, pair.stray_terms[1]
