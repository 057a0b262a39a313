"""How the model codes of two listings are related."""

from collections.abc import Callable, Iterator
from enum import Enum
from string import ascii_lowercase

from catalog.matching.comparing.codes import abbreviates, are_siblings, extension, is_specific
from catalog.matching.comparing.profiles import Profile
from catalog.matching.comparing.vocabulary import MARKETS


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
    stated = {one.stated_code, other.stated_code}

    def names_one_product(code: str) -> bool:
        # Accessories make a printer's code common, but two model columns can be believed.
        return is_specific(code) and (stated == {code} or not is_common(code))

    extensions = dict(_extensions(one, other, shared))
    if any(is_plain and names_one_product(code) for code, is_plain in extensions.items()):
        return Code.SAME
    # Model columns outrank titles, and "SH 350" in one is not "SH 350 IP" in the other.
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
    """Each code that the other lengthens, and whether that tells nothing new."""
    for ours, theirs in ((one, other), (other, one)):
        for short in sorted(ours.codes):
            for long in sorted(theirs.codes - shared - {short}):
                if ends := extension(short, long):
                    before, after = ends
                    is_brand = not before or _is_brand(before, ours, theirs)
                    is_empty = not after or after in MARKETS
                    yield short, is_brand and (is_empty or _is_colour(short, after, ours, theirs))
                elif _spell_one_colour(short, long, ours, theirs):
                    yield short, True


def _is_brand(letters: str, *listings: Profile) -> bool:
    """Wholesalers put three letters for the maker before its code: "HEW" for HP."""
    brands = (word for each in listings for word in each.brand_words[:1])
    is_three = len(letters) == 3 and letters.isalpha()
    return len(letters) > 1 and any(
        abbreviates(letters, brand) or (is_three and letters[0] == brand[0]) for brand in brands
    )


def _is_colour(short: str, after: str, ours: Profile, theirs: Profile) -> bool:
    """Whether their ending is a colour that we give too: in words, or as "B" for their "BK"."""
    ending = short[len(short.rstrip(ascii_lowercase)) :]
    return any(_stands_for(after, colour) for colour in ours.statements.get("colour", ())) or any(
        ending and abbreviates(ending + after, colour)
        for colour in theirs.statements.get("colour", ())
    )


def _stands_for(ending: str, colour: str) -> bool:
    return abbreviates(ending, colour) or (ending, colour) == ("k", "black")  # as in CMYK


def _spell_one_colour(code: str, their_code: str, ours: Profile, theirs: Profile) -> bool:
    """As "AM53BK" and "AM53BLK" do, if both listings say black."""
    stem = code.rstrip(ascii_lowercase)
    if len(stem) < 4 or stem != their_code.rstrip(ascii_lowercase):
        return False
    return any(
        abbreviates(code[len(stem) :], colour) and abbreviates(their_code[len(stem) :], colour)
        for colour in ours.statements.get("colour", ())
        if colour in theirs.statements.get("colour", ())
    )


def _are_forms_of_one(code: str, their_code: str, ours: Profile, theirs: Profile) -> bool:
    is_longer = extension(code, their_code) or extension(their_code, code)
    return bool(is_longer) or _spell_one_colour(code, their_code, ours, theirs)


def have_codes_of_their_own(one: Profile, other: Profile) -> bool:
    """Whether each has a code like none of the other's. One that they share may name a series."""
    return all(
        any(
            is_specific(code)
            and not theirs.spelling.has(code)
            and not any(_are_forms_of_one(code, each, ours, theirs) for each in theirs.codes)
            for code in ours.codes
        )
        for ours, theirs in ((one, other), (other, one))
    )


def have_sibling_codes(one: Profile, other: Profile) -> bool:
    """Whether each has a code that the other lacks, and the two are of one series."""
    theirs = [code for code in other.codes if not one.spelling.has(code)]
    return any(
        are_siblings(code, each) and not _are_forms_of_one(code, each, one, other)
        for code in one.codes
        if theirs and not other.spelling.has(code)
        for each in theirs
    )
