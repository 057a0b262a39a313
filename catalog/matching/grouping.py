"""Which listings are the same product. A wrong merge sells the wrong thing, so doubt divides."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from catalog.matching.differences import Variant, contradict, variant
from catalog.matching.identifiers import BARCODE, is_counted_up, maker
from core.tables.cells import plain_name, spaced


@dataclass(frozen=True, eq=False)
class Candidate:
    id: int
    shop_id: int
    is_public: bool
    title: str
    brand: str
    attributes: Mapping[str, str]
    conditions: frozenset[str]
    identifiers: frozenset[str]

    @cached_property
    def variant(self) -> Variant:
        return variant(self.title, self.attributes)

    @cached_property
    def barcodes(self) -> frozenset[str]:
        return frozenset(each for each in self.identifiers if each.startswith(BARCODE))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(spaced(f"{self.brand} {self.title}").split())


Group = list[Candidate]


def group(listings: Iterable[Candidate]) -> list[list[int]]:
    """The listings' ids, grouped by product.

    A listing that shoppers cannot see is placed last, and only ever added to a public group. So
    it can neither join nor split what they do see.
    """
    groups: dict[int, Group] = {}
    holders = defaultdict(list)
    # Those that say most come first, so that a vague one can tell when it fits several.
    for listing in sorted(
        listings, key=lambda each: (-len(each.variant), -len(each.barcodes), each.id)
    ):
        groups[listing.id] = [listing]
        for identifier in listing.identifiers:
            holders[identifier].append(listing)

    hidden = []
    for identifier in sorted(holders):  # barcodes sort before model codes
        founders: list[Candidate] = []
        for listing in _trusted(holders[identifier]):
            if not listing.is_public:
                hidden.append((listing, identifier, founders))
                continue
            own = groups[listing.id]
            fitting = _fitting(own, identifier, [groups[each.id] for each in founders])
            if not fitting:
                founders.append(listing)
            elif len(fitting) == 1 and fitting[0] is not own:
                fitting[0].extend(own)
                groups.update(dict.fromkeys((member.id for member in own), fitting[0]))

    hosts: dict[int, Group] = {}
    for listing, identifier, founders in hidden:
        if len(fitting := _fitting([listing], identifier, [groups[f.id] for f in founders])) == 1:
            hosts.setdefault(listing.id, fitting[0])
    members = defaultdict(list)
    for listing_id, its_group in sorted((groups | hosts).items()):
        members[id(its_group)].append(listing_id)
    return list(members.values())


def _trusted(holders: Sequence[Candidate]) -> Sequence[Candidate]:
    """Leave out a shop that puts this identifier on different things: there it names a family."""
    things = defaultdict(set)
    for listing in holders:
        thing = plain_name(listing.title), frozenset(listing.variant.items())
        things[listing.shop_id, listing.conditions].add(thing)
    doubted = {shop_id for (shop_id, _), different in things.items() if len(different) > 1}
    return [listing for listing in holders if listing.shop_id not in doubted]


def _fitting(own: Group, identifier: str, others: Sequence[Group]) -> list[Group]:
    return [other for other in others if other is own or not _differ(own, other, identifier)]


def _differ(ones: Group, others: Group, identifier: str) -> bool:
    if identifier.startswith(BARCODE):
        # A barcode is believed, unless all else says that it was mistyped or is an example.
        one, other = ones[0], others[0]
        makers = {maker(one.brand), maker(other.brand)} - {""}
        return one.words.isdisjoint(other.words) and (len(makers) > 1 or is_counted_up(identifier))
    return any(
        (one.barcodes and other.barcodes and one.barcodes.isdisjoint(other.barcodes))
        or contradict(one.variant, other.variant)
        for one in ones
        for other in others
    )
