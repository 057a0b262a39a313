"""Whether two listings name the same maker, in a column or in their titles."""

from enum import Enum

from catalog.matching.comparing.profiles import Profile


class Brand(Enum):
    SAME = "same"
    UNCLEAR = "unclear"
    OTHER = "other"


def compare_brands(one: Profile, other: Profile) -> Brand:
    if one.maker and other.maker and _are_one_name(one, other):
        return Brand.SAME
    names = _names_brand_of(one, other), _names_brand_of(other, one)
    # A copy names the original's maker in its title, so a brand column must be borne out.
    if one.brand and other.brand:
        is_same = all(names)
    else:
        is_same = names[1] if one.brand else names[0] if other.brand else any(names)
    if is_same:
        return Brand.SAME
    return (
        Brand.OTHER if one.brand_words and other.brand_words and not any(names) else Brand.UNCLEAR
    )


def _are_one_name(one: Profile, other: Profile) -> bool:
    """As "Lexar" and "Lexar Media" are, or "HP" and "Hewlett-Packard"."""
    shorter, longer = sorted((one.maker, other.maker), key=len)
    ours, theirs = one.brand_words, other.brand_words
    initials = {"".join(word[0] for word in words) for words in (ours, theirs)}
    return (
        longer.startswith(shorter) or shorter in initials or ours[0] in theirs or theirs[0] in ours
    )


def _names_brand_of(listing: Profile, other: Profile) -> bool:
    if not other.brand_words:
        return False
    word = other.brand_words[0]
    return (
        word in listing.leading_words
        or listing.own_spelling.has(word)
        or listing.own_spelling.letters.startswith(word)
    )
