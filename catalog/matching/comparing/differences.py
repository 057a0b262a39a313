"""What two listings state that makes them different things, whatever else they share."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import isclose

from catalog.matching.comparing import reasons
from catalog.matching.comparing.profiles import Profile, dimension_of
from catalog.matching.comparing.quantities import Measure, read_quantities
from catalog.matching.comparing.reasons import gettext_noop
from catalog.matching.comparing.vocabulary import fold, squash, usual_words
from catalog.matching.identifiers import is_worldwide

# The ratio within which prices speak for a match.
CLOSE_PRICES = 1.35
ONE_IS_A_COPY = gettext_noop("Only one is a compatible or remanufactured part")

_CONVERSIONS = (2.54, 10, 12, 25.4, 30.48, 100, 1000)
_LARGEST_IN_A_NAME = 19
# A pack of 100 is how labels come, and nobody sells one of them alone under the same code.
_LARGEST_MULTIPACK = 48
_KINDS = {"contents": "size or weight", "storage": "capacity", "count": "pack count"}


def contradictions(one: Profile, other: Profile) -> list[str]:
    """Each in words for the operator. Saying less is no contradiction, save about a pack."""
    found = [
        reasons.DIMENSION_DIFFERS % {"dimension": name}
        for name in sorted(set(_differing(one, other)))
    ]
    if one.is_aftermarket != other.is_aftermarket:
        found.append(ONE_IS_A_COPY)
    if one.is_second_hand_as_new != other.is_second_hand_as_new:
        found.append(gettext_noop("One is called second-hand, but offered as new"))
    if one.axes != other.axes and not _joins_its_family(one, other):
        found.append(gettext_noop("One has variants that the other has not"))
    return found


def _joins_its_family(one: Profile, other: Profile) -> bool:
    """A variant may join the page of them all, but they may not all join a page named for it."""
    older, newer = (one, other) if one.id < other.id else (other, one)
    return older.axes > newer.axes and not one.barcodes.isdisjoint(other.barcodes)


def _differing(one: Profile, other: Profile) -> Iterator[str]:
    for dimension, ours, theirs in unequal_statements(one, other):
        if ours - theirs and theirs - ours:
            yield dimension
    for mine, yours in product(unmatched(one, other), unmatched(other, one)):
        # A cable's 2 m and its plug's 3.5 mm measure different things.
        smaller, larger = sorted((mine.amount, yours.amount))
        if mine.kind == yours.kind and (mine.kind != "length" or larger < 20 * smaller):
            yield _KINDS.get(mine.kind, mine.kind)
    for packed, rest in ((one, other), (other, one)):
        counts = {each.number for each in rest.measures if each.kind == "count"}
        # "100 Envelopes" gives a count without saying so. "Axis 2" does not.
        bare = {number for number in rest.quantities.numbers if number > _LARGEST_IN_A_NAME}
        bare -= {each.number for each in rest.measures}
        is_contents = rest.pack == 1 and packed.pack > _LARGEST_MULTIPACK
        if packed.pack > rest.pack and packed.pack not in counts | bare and not is_contents:
            yield "pack count"
    if _have_other_sides(one.quantities.sides, other.quantities.sides):
        yield "size"
    yield from filter(None, map(dimension_of, differing_details(one, other)))


def unequal_statements(
    one: Profile, other: Profile
) -> Iterator[tuple[str, frozenset[str], frozenset[str]]]:
    """A colour in the name of a brand states nothing."""
    for dimension in sorted(one.statements.keys() | other.statements.keys()):
        ours = one.statements.get(dimension, frozenset())
        theirs = other.statements.get(dimension, frozenset())
        if ours != theirs:
            named = {
                word
                for word in one.brand_words + other.brand_words
                if word in one.words & other.words
            }
            if ours - named != theirs - named:
                yield dimension.removesuffix(" number"), ours - named, theirs - named


def _have_other_sides(one: Sequence[float], other: Sequence[float]) -> bool:
    if len(one) != len(other) or sorted(one) == sorted(other):
        return False
    smaller, larger = sorted((sorted(one), sorted(other)))
    return not any(
        all(isclose(a * factor, b, rel_tol=0.035) for a, b in zip(smaller, larger, strict=True))
        for factor in _CONVERSIONS
    )


def unmatched(one: Profile, other: Profile) -> list[Measure]:
    """The measures that only the first has."""
    return [
        measure
        for measure in one.measures - other.measures
        if not any(map(measure.equals, other.all_measures))
    ]


def differing_details(one: Profile, other: Profile) -> list[str]:
    """The names of the attributes to which both give a value, and not the same."""
    return [
        name
        for name, value in one.details.items()
        if (theirs := other.named_details.get(squash(fold(name)), value)) != value
        and dimension_of(name) != "colour"  # compared word by word, in any language
        and not _say_the_same(value, theirs)
    ]


def _say_the_same(one: str, other: str) -> bool:
    ours, theirs = read_quantities(one), read_quantities(other)
    if ours.measures and theirs.measures:
        fewer, more = sorted((ours.measures, theirs.measures), key=len)
        return all(any(map(measure.equals, more)) for measure in fewer)
    if ours.numbers and theirs.numbers:
        return ours.numbers <= theirs.numbers or theirs.numbers <= ours.numbers
    words = set(usual_words(one)), set(usual_words(other))
    return squash(one) == squash(other) or words[0] <= words[1] or words[1] <= words[0]


def have_other_barcodes(one: Profile, other: Profile) -> bool:
    """Shops may stock different variants of one product, so only single things count."""
    return (
        not (one.axes and other.axes)
        and one.barcodes.isdisjoint(other.barcodes)
        and any(map(is_worldwide, one.barcodes))
        and any(map(is_worldwide, other.barcodes))
    )


def price_ratio(one: Profile, other: Profile) -> float | None:
    """The dearer price over the cheaper, if both have one."""
    if not (one.price and other.price):
        return None
    return max(one.price, other.price) / min(one.price, other.price)


def only_one_says(word: str) -> str:
    return reasons.ONLY_ONE_SAYS % {"word": word[:60]}
