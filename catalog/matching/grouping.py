"""Which listings are the same product. A wrong merge sells the wrong thing, so doubt divides."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from catalog.matching.identifiers import BARCODE
from core.tables.cells import plain_name

# Attributes that tell apart products which share a model code.
_VARIANT = re.compile(
    r"colou?r|size|capacity|storage|ram(?:gb)?|memory|ssd|hdd|volume|pack(?:size|count)?"
    r"|cpu|processor|flavou?r"
)


@dataclass(frozen=True)
class Candidate:
    id: int
    shop_id: int
    title: str
    conditions: frozenset[str]
    attributes: Mapping[str, str]
    identifiers: frozenset[str]


def group(listings: Iterable[Candidate]) -> list[list[int]]:
    """The listings' ids, grouped by product. The order of uploads makes no difference."""
    groups: dict[int, list[Candidate]] = {}
    holders = defaultdict(list)
    for listing in sorted(listings, key=lambda each: each.id):
        groups[listing.id] = [listing]
        for identifier in listing.identifiers:
            holders[identifier].append(listing)
    for identifier in sorted(holders):  # barcodes sort before model codes
        earlier: list[Candidate] = []
        for listing in _trusted(holders[identifier]):
            own = groups[listing.id]
            for other in (groups[each.id] for each in earlier):
                if other is own:
                    break
                if identifier.startswith(BARCODE) or not _differ(own, other):
                    other.extend(own)
                    groups.update(dict.fromkeys((member.id for member in own), other))
                    break
            else:
                earlier.append(listing)
    distinct = {id(members): members for members in groups.values()}
    return [sorted(member.id for member in members) for members in distinct.values()]


def _trusted(holders: Sequence[Candidate]) -> Sequence[Candidate]:
    """Leave out a shop that puts this identifier on different things: there it names a family."""
    if len(holders) == 1:
        return holders
    things = defaultdict(set)
    for listing in holders:
        thing = plain_name(listing.title), frozenset(_variant(listing).items())
        things[listing.shop_id, listing.conditions].add(thing)
    doubted = {shop_id for (shop_id, _), different in things.items() if len(different) > 1}
    return [listing for listing in holders if listing.shop_id not in doubted]


def _differ(ones: Sequence[Candidate], others: Sequence[Candidate]) -> bool:
    barcodes = _barcodes(ones), _barcodes(others)
    if all(barcodes) and barcodes[0].isdisjoint(barcodes[1]):
        return True
    stated = {pair for listing in ones for pair in _variant(listing).items()}
    return any(
        variant.get(name, value) != value
        for variant in map(_variant, others)
        for name, value in stated
    )


def _barcodes(listings: Sequence[Candidate]) -> set[str]:
    return {
        each for listing in listings for each in listing.identifiers if each.startswith(BARCODE)
    }


def _variant(listing: Candidate) -> dict[str, str]:
    named = ((plain_name(name), value) for name, value in listing.attributes.items())
    return {
        name.replace("ou", "o"): plain_name(value).replace("gray", "grey")
        for name, value in named
        if _VARIANT.fullmatch(name)
    }
