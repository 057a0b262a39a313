"""Which listings share a page. A wrong merge sells the wrong thing, so doubt divides."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

from catalog.matching.comparing import reasons
from catalog.matching.comparing.cautions import barcode_cautions
from catalog.matching.comparing.differences import contradictions
from catalog.matching.comparing.evidence import could_be_one
from catalog.matching.comparing.profiles import Profile
from catalog.matching.comparing.reasons import gettext_noop
from catalog.matching.comparing.relations import have_sibling_codes
from catalog.matching.identifiers import is_counted_up

BARCODE = "barcode"
Pair = tuple[int, int]


class Link(NamedTuple):
    one: int
    other: int
    basis: str


def pair_of(one: int, other: int) -> Pair:
    return (one, other) if one < other else (other, one)


class Grouping:
    """Follows links, strongest first, unless that would bring together two that differ."""

    def __init__(self, profiles: Mapping[int, Profile], rejected: Iterable[Pair]) -> None:
        self._profiles = profiles
        self._kept_from = defaultdict(set)
        for one, other in rejected:
            self._kept_from[one].add(other)
            self._kept_from[other].add(one)
        self._pages = {id_: {id_} for id_ in profiles}
        # The parts of a page that hold without the operator's word. Only these must agree.
        self._parts = {id_: {id_} for id_ in profiles}
        self.followed: list[Link] = []
        self._doubts: dict[Link, str] = {}

    def groups(self) -> list[list[int]]:
        return [sorted(page) for id_, page in self._pages.items() if id_ == min(page)]

    def doubts(self) -> dict[Link, str]:
        """The links between pages that were not followed, though nobody ruled them out, and why."""
        return {
            link: doubt
            for link, doubt in self._doubts.items()
            if link.other not in self._pages[link.one] and not self._is_ruled_out(link)
        }

    def join_confirmed(self, links: Iterable[Link]) -> None:
        for link in links:
            if not self._is_ruled_out(link):
                self._join_pages(link)

    def join_barcode(self, holders: Sequence[int]) -> None:
        """Each joins the first of those before it that it can."""
        firsts: list[int] = []
        for holder in _trusted([self._profiles[id_] for id_ in holders]):
            doubts = {}
            for first in firsts:
                link = Link(first, holder.id, BARCODE)
                if not self._is_ruled_out(link):
                    doubts[link] = self._objection(link, ())
                    if not doubts[link]:
                        self._join(link)
                        break
            else:
                firsts.append(holder.id)
                self._doubts |= doubts

    def join_sure(self, links: Sequence[Link]) -> None:
        sure = {pair_of(link.one, link.other) for link in links}
        for link in links:
            if self._is_ruled_out(link):
                continue
            if doubt := self._shop_in_common(link) or self._objection(link, sure):
                self._doubts[link] = doubt
            else:
                self._join(link)

    def _is_ruled_out(self, link: Link) -> bool:
        theirs = self._pages[link.other]
        return any(not theirs.isdisjoint(self._kept_from[id_]) for id_ in self._pages[link.one])

    def _shop_in_common(self, link: Link) -> str:
        ours, theirs = self._pages[link.one], self._pages[link.other]
        shops = [{self._profiles[id_].shop_id for id_ in page} for page in (ours, theirs)]
        if ours is theirs or shops[0].isdisjoint(shops[1]):
            return ""
        return gettext_noop("One shop would have two listings on the page")

    def _objection(self, link: Link, sure: Collection[Pair]) -> str:
        ours, theirs = self._parts[link.one], self._parts[link.other]
        if ours is theirs:
            return ""
        # Every two that would meet are compared, so that no listing can bridge two products.
        for ids in ((link.one, link.other), *product(ours, theirs)):
            one, other = map(self._profiles.__getitem__, ids)
            if not one.barcodes.isdisjoint(other.barcodes):
                doubt = _against_barcode(one, other)
            elif pair_of(*ids) in sure or could_be_one(one, other):
                continue
            else:
                doubt = next(iter(contradictions(one, other)), reasons.TOO_LITTLE_IN_COMMON)
            if doubt:
                is_direct = ids == (link.one, link.other)
                return doubt if is_direct else reasons.AMONG_OTHERS % {"reason": doubt}
        return ""

    def _join(self, link: Link) -> None:
        _unite(self._parts, link)
        self._join_pages(link)

    def _join_pages(self, link: Link) -> None:
        if _unite(self._pages, link):
            self.followed.append(link)


def _unite(sets: dict[int, set[int]], link: Link) -> bool:
    ours, theirs = sets[link.one], sets[link.other]
    if ours is theirs:
        return False
    ours |= theirs
    sets.update(dict.fromkeys(theirs, ours))
    return True


def _trusted(holders: Sequence[Profile]) -> list[Profile]:
    """Leave out a shop that puts this barcode on different things."""
    if len({listing.shop_id for listing in holders}) == len(holders):
        return list(holders)
    things = defaultdict(set)
    for listing in holders:
        things[listing.shop_id, listing.conditions].add(listing.fingerprint)
    doubted = {shop_id for (shop_id, _), different in things.items() if len(different) > 1}
    return [listing for listing in holders if listing.shop_id not in doubted]


def _against_barcode(one: Profile, other: Profile) -> str:
    """A barcode is believed, unless the rest says that it was mistyped, reused or an example."""
    if found := next(chain(contradictions(one, other), barcode_cautions(one, other)), ""):
        return found
    if one.stated_code and other.stated_code and have_sibling_codes(one, other):
        return reasons.OTHER_CODES
    is_suspect = len({one.maker, other.maker} - {""}) > 1 or any(map(is_counted_up, one.barcodes))
    if is_suspect and one.terms.isdisjoint(other.terms):
        return gettext_noop("They share nothing but the barcode")
    return ""
