"""What keeps a pair from merging unseen even under one barcode or model code.

Sellers put a product's code on its bundles, its parts and its other sizes.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from catalog.matching.comparing.codes import code_in
from catalog.matching.comparing.differences import (
    CLOSE_PRICES,
    ONE_IS_A_COPY,
    contradictions,
    only_one_says,
    price_ratio,
)
from catalog.matching.comparing.profiles import Profile
from catalog.matching.comparing.reasons import gettext_noop
from catalog.matching.comparing.vocabulary import AFTERMARKET, WORD, fold

PRICES_APART = gettext_noop("The prices are far apart")
_DISTANT_PRICES = 2.4

_TOKEN = re.compile(r"(?<!\S)[-+](?=\d+[.,]\d)[\d.,]+|\d+(?:[.,]\d+)?|[^\W\d_]+")
_ROMAN = frozenset({"ii", "iii", "iv"})
_SIGNED = re.compile(r"[-+]\d")
# What follows one of these is what the thing works with, or is turned into.
_PIVOTS = ("to", "with", "auf", "mit", "vers", "avec")
_ANOTHER_THING = re.compile(
    r"\b(?:bundle|magnum|for parts|spares or repair|cracked|broken|defekt|pour pieces)\b"
    r"|^(?:two|three|four)\b(?![ -](?:way|port|channel|tone|piece|pocket|ring|hole))"
)
# Often only a fuller name of the same thing, so a price must bear the difference out.
_PERHAPS_ANOTHER = re.compile(r"\b(?:twin|duo|kit|left|right|high[ -](?:yield|capacity))\b")
_SPARES = frozenset({"cartridge", "toner", "ink", "battery", "replacement", "part", "patrone"})
_ADDED = re.compile(r" \+ (\S+)")
_BODY, _LENS = (
    re.compile(r"\b(?:body|gehause|boitier)\b"),
    re.compile(r"\b(?:lens|obje[kc]ti[vf])\b"),
)


def cautions(one: Profile, other: Profile) -> Iterator[str]:
    if _is_called_a_copy(one) != _is_called_a_copy(other):
        yield ONE_IS_A_COPY
    if one.text == other.text:
        return
    ours, theirs = _TOKEN.findall(one.text), _TOKEN.findall(other.text)
    if _places_of_own_numbers(one, ours, theirs) & _places_of_own_numbers(other, theirs, ours):
        yield gettext_noop("They give different numbers in the same place")
    if any(_is_turned_round(ours, theirs, pivot) for pivot in _PIVOTS):
        yield gettext_noop("They name the same things the other way round")
    are_priced_apart = (price_ratio(one, other) or 1) > CLOSE_PRICES
    for own, rest in ((one, other), (other, one)):
        for pattern in (_ANOTHER_THING, *[_PERHAPS_ANOTHER] * are_priced_apart):
            if (found := pattern.search(own.text)) and not pattern.search(rest.text):
                yield only_one_says(found[0])
        added = filter(None, map(code_in, _ADDED.findall(own.text)))
        is_without_lens = _BODY.search(rest.text) and not _LENS.search(rest.text)
        if not all(map(rest.spelling.has, added)) or (
            is_without_lens and _LENS.search(own.text) and not _BODY.search(own.text)
        ):
            yield gettext_noop("One may be a bundle")


def barcode_cautions(one: Profile, other: Profile) -> Iterator[str]:
    yield from cautions(one, other)
    # A case often carries its single bottle's barcode.
    cheaper, dearer = sorted((one, other), key=lambda each: each.price or 0)
    has_a_count = dearer.quantities.numbers - cheaper.numbers
    if (
        has_a_count
        and (price_ratio(one, other) or 1) > _DISTANT_PRICES
        and not (one.axes or other.axes)
    ):
        yield PRICES_APART
    family, single = (one, other) if one.axes else (other, one)
    if family.axes and not single.axes:
        variants = (replace(family, offers=[offer]) for offer in family.offers)
        found = [contradictions(v, single) for v in variants if v.barcodes & single.barcodes]
        if found and all(found):
            yield found[0][0]


def _is_called_a_copy(listing: Profile) -> bool:
    """Also by an attribute, its category or its description's first word, as the title may not."""
    labels = (listing.category_path.rpartition(">")[2], *listing.details.values())
    openings = [WORD.findall(fold(each[:60])) for each in (*labels, listing.description)]
    return listing.is_aftermarket or any(
        words[0] in AFTERMARKET - {"replaces"}
        and not {"with", "mit", "avec", "con", "for"} & set(words[1:2])
        and (len(words) <= 3 or words[1] in _SPARES)
        for words in openings
        if words
    )


def _places_of_own_numbers(listing: Profile, ours: list[str], theirs: list[str]) -> set[str]:
    """The neighbours of the numbers that only it has. Measures are compared in their units."""
    measured = {f"{each.number:g}" for each in listing.quantities.measures}
    bare = {f"{number:g}" for number in listing.quantities.numbers} - measured
    values = {_value(token) for token in theirs}
    places = set()
    for at, token in enumerate(ours):
        value = _value(token)
        if value not in values and (value in bare or token in _ROMAN or _SIGNED.match(token)):
            places |= {f"after {word}" for word in ours[at - 1 : at]}
            places |= {f"before {word}" for word in ours[at + 1 : at + 2]}
    return places


def _value(token: str) -> str:
    try:
        return f"{float(token.replace(',', '.')):g}" if token[-1].isdigit() else token
    except ValueError:
        return token


def _is_turned_round(ours: list[str], theirs: list[str], pivot: str) -> bool:
    """As "USB-C to HDMI" is, against "HDMI to USB-C"."""
    if pivot not in ours or pivot not in theirs:
        return False
    (our_start, our_end), (their_start, their_end) = (
        (set(each[: each.index(pivot)]), set(each[each.index(pivot) :])) for each in (ours, theirs)
    )
    return bool(
        (our_start - our_end) & (their_end - their_start)
        and (their_start - their_end) & (our_end - our_start)
    )
