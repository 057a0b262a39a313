"""How the model codes of two listings are related."""

from collections.abc import Callable, Iterator
from enum import Enum

from catalog.matching.comparing.codes import abbreviates, are_siblings, extension, is_specific
from catalog.matching.comparing.profiles import Profile


class Code(Enum):
    SAME = "same code"
    FAMILY = "same family"  # the same, but too short to name one product
    MENTIONED = "code mentioned"  # in the description, or as what the other fits
    EXTENDED = "code extended"
    OTHER = "other codes"
    NONE = ""


def shared_codes(one: Profile, other: Profile) -> set[str]:
    return {
        code
        for ours, theirs in ((one, other), (other, one))
        for code in ours.codes
        if code in theirs.codes or theirs.own_spelling.has(code)
    }


def relate_codes(
    one: Profile, other: Profile, shared: set[str], is_common: Callable[[str], bool]
) -> Code:
    def names_one_product(code: str) -> bool:
        return is_specific(code) and not is_common(code)

    extensions = dict(_extensions(one, other, shared))
    if any(is_plain and names_one_product(code) for code, is_plain in extensions.items()):
        return Code.SAME
    # Model columns outrank titles, and "SH 350" in one is not "SH 350 IP" in the other.
    stated = {one.stated_code, other.stated_code}
    is_overruled = "" not in stated and (stated.isdisjoint(shared) or stated & extensions.keys())
    if any(map(names_one_product, shared)) and not is_overruled:
        return Code.SAME
    for ours, theirs in ((one, other), (other, one)):
        for code in filter(names_one_product, ours.codes - shared):
            if theirs.spelling.has(code) or (theirs.description and theirs.described.has(code)):
                return Code.MENTIONED
    if extensions:
        return Code.EXTENDED
    if shared:
        return Code.NONE if all(map(is_common, shared)) else Code.FAMILY
    return Code.OTHER if one.codes and other.codes else Code.NONE


def _extensions(one: Profile, other: Profile, shared: set[str]) -> Iterator[tuple[str, bool]]:
    """Each code that the other lengthens, and whether only by the brand or by their colour."""
    for ours, theirs in ((one, other), (other, one)):
        for short in sorted(ours.codes):
            for long in sorted(theirs.codes - shared - {short}):
                if ends := extension(short, long):
                    yield short, _only_repeats(*ends, one, other)


def _only_repeats(before: str, after: str, one: Profile, other: Profile) -> bool:
    colours = one.statements.get("colour", frozenset()) & other.statements.get("colour", set())
    brands = one.brand_words[:1] + other.brand_words[:1]
    is_brand = len(before) > 1 and any(abbreviates(before, brand) for brand in brands)
    is_colour = any(abbreviates(after, colour) for colour in colours)
    return (is_brand or not before) and (is_colour or not after)


def unshared_codes(one: Profile, other: Profile) -> list[tuple[str, str]]:
    """Pairs of a code of each that the other lacks, where neither lengthens the other."""
    theirs = [code for code in other.codes if not one.spelling.has(code)]
    return [
        (code, their_code)
        for code in one.codes
        if theirs and not other.spelling.has(code)
        for their_code in theirs
        if not (extension(code, their_code) or extension(their_code, code))
    ]


def have_sibling_codes(one: Profile, other: Profile) -> bool:
    return any(are_siblings(*codes) for codes in unshared_codes(one, other))
