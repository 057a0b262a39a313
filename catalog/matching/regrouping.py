"""Derives pages from barcodes and matches, for all the listings that a change can touch."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from django.db.models import BooleanField, ExpressionWrapper
from django.utils import timezone

from catalog.matching.comparing.evidence import could_be_one
from catalog.matching.comparing.grouping import Grouping, Link, pair_of
from catalog.matching.comparing.profiles import Profile
from catalog.matching.loading import IDS_PER_QUERY, fingerprint, load_profiles, matches_of
from catalog.matching.merges import record_merges
from catalog.matching.pages import Place, assign_pages
from catalog.models import Basis, Identifier, Listing, Match
from catalog.models.listings import PUBLIC
from core.bulk import batches, insert_rows, update_rows

# More uses of one barcode in one shop make it a placeholder.
MOST_USES_IN_A_SHOP = 5
# Puts a shared barcode at the head of the queue.
_BARCODE_CONFIDENCE = 100.0
_IS_PUBLIC = ExpressionWrapper(PUBLIC, BooleanField())
_BINDING = (Match.State.SURE, Match.State.CONFIRMED)


@dataclass
class _Neighbourhood:
    places: dict[int, Place] = field(default_factory=dict)
    holders: dict[str, list[int]] = field(default_factory=dict)
    matches: dict[int, Match] = field(default_factory=dict)


def settle(
    listing_ids: Collection[int],
    *,
    newcomers: Collection[int] = (),
    barcodes: Collection[str] = (),
) -> set[int]:
    """Call inside `catalog_write`. Returns the products that gained or lost a listing.

    `newcomers` are the listings whose change is the cause. They give way to the others.
    """
    if not listing_ids:
        return set()
    near = _neighbourhood(set(listing_ids), set(barcodes), set(newcomers))
    linked = {id_ for ids in near.holders.values() if len(ids) > 1 for id_ in ids}
    for match in near.matches.values():
        if match.state in _BINDING:
            linked |= {match.older_id, match.newer_id}
    profiles = load_profiles(linked)
    grouping = _group(near, profiles)
    groups = grouping.groups() + [[id_] for id_ in near.places if id_ not in profiles]
    pages, touched = assign_pages(groups, near.places)
    record_merges(groups, pages, grouping.followed, near.places)
    _queue_doubts(grouping.doubts(), near.matches.values())
    return touched


def _neighbourhood(listings: set[int], values: set[str], newcomers: set[int]) -> _Neighbourhood:
    """All the listings reached through a barcode, a binding match or a page."""
    near = _Neighbourhood()
    seen_pages: set[int | None] = {None}
    while listings or values:
        found: set[int] = set()
        for batch in batches(listings, IDS_PER_QUERY):
            for id_, page, former, merge, is_public, value in Listing.objects.filter(
                id__in=batch
            ).values_list(
                "id", "product", "former_product", "merge", _IS_PUBLIC, "identifiers__value"
            ):
                near.places[id_] = Place(page, former, is_public, bool(merge), id_ in newcomers)
                if value and value not in near.holders:
                    values.add(value)
            for match in matches_of(batch):
                near.matches[match.id] = match
                if match.state in _BINDING:
                    found |= {match.older_id, match.newer_id}
            pages = {near.places[id_].page for id_ in batch} - seen_pages
            seen_pages |= pages
            found.update(Listing.objects.filter(product__in=pages).values_list("id", flat=True))
        near.holders |= _holders(values)
        found.update(id_ for value in values for id_ in near.holders[value])
        listings, values = found - near.places.keys(), set()
    return near


def _holders(values: Collection[str]) -> dict[str, list[int]]:
    by_shop = defaultdict(list)
    for batch in batches(values, IDS_PER_QUERY):
        rows = Identifier.objects.filter(value__in=batch).values_list("value", "shop", "listing")
        for value, shop_id, id_ in rows:
            by_shop[value, shop_id].append(id_)
    holders: dict[str, list[int]] = {value: [] for value in values}
    for (value, _), ids in by_shop.items():
        if len(ids) <= MOST_USES_IN_A_SHOP:
            holders[value] += ids
    return holders


def _group(near: _Neighbourhood, profiles: Mapping[int, Profile]) -> Grouping:
    places = near.places
    crowds = Counter(place.page for place in places.values() if place.page)

    def standing(id_: int) -> tuple[bool, int, int]:
        """Those that already share a page come first, so that nobody can push them apart."""
        return places[id_].is_newcomer, -crowds[places[id_].page or 0], id_

    def strength(match: Match) -> tuple[bool, bool, float, int]:
        one, other = places[match.older_id], places[match.newer_id]
        is_new = one.is_newcomer or other.is_newcomer
        return one.page != other.page, is_new, -match.confidence, match.id

    matches = sorted(_still_holding(near.matches.values(), profiles), key=strength)
    links = defaultdict(list)
    for match in matches:
        basis = Basis.CONFIRMED if match.state == Match.State.CONFIRMED else match.basis
        links[match.state].append(Link(match.older_id, match.newer_id, basis))
    rejected = (m for m in near.matches.values() if m.state == Match.State.REJECTED)
    grouping = Grouping(profiles, ((match.older_id, match.newer_id) for match in rejected))
    grouping.join_confirmed(links[Match.State.CONFIRMED])
    shared = {tuple(sorted(profiles.keys() & ids, key=standing)) for ids in near.holders.values()}
    for holders in sorted(filter(None, shared), key=lambda ids: (standing(ids[-1]), ids)):
        grouping.join_barcode(holders)
    grouping.join_sure(links[Match.State.SURE])
    return grouping


def _still_holding(matches: Iterable[Match], profiles: Mapping[int, Profile]) -> list[Match]:
    """The binding matches of public listings, less those that an edit has outdated.

    A pair that is much as it was stays together until its text has been judged again.
    """
    holding, lapsed, unconfirmed = [], [], []
    for match in matches:
        one, other = profiles.get(match.older_id), profiles.get(match.newer_id)
        if match.state not in _BINDING or not one or not other:
            continue
        if match.fingerprint != fingerprint(one, other):
            if not could_be_one(one, other) or not one.barcodes.isdisjoint(other.barcodes):
                lapsed.append(match.id)
                continue
            if match.state == Match.State.CONFIRMED:
                match.state, match.basis = Match.State.SURE, Basis.TEXT
                unconfirmed.append((match.state, match.basis, match.id))
        holding.append(match)
    update_rows(Match, ("state", "basis"), unconfirmed)
    _delete(lapsed)
    return holding


def _queue_doubts(doubts: Mapping[Link, str], stored: Collection[Match]) -> None:
    by_pair = {pair_of(link.one, link.other): (link.basis, doubt) for link, doubt in doubts.items()}
    waiting = [match for match in stored if match.state == Match.State.DOUBTFUL]
    _delete(
        match.id
        for match in waiting
        if match.basis == Basis.BARCODE and (match.older_id, match.newer_id) not in by_pair
    )
    now, confidences = timezone.now(), {(m.older_id, m.newer_id): m.confidence for m in stored}
    insert_rows(
        Match,
        ("older", "newer", "state", "basis", "confidence", "doubt", "fingerprint", "time"),
        (
            (
                *pair,
                Match.State.DOUBTFUL,
                basis,
                _BARCODE_CONFIDENCE if basis == Basis.BARCODE else confidences[pair],
                doubt,
                "",
                now,
            )
            for pair, (basis, doubt) in by_pair.items()
        ),
        unique=("older", "newer"),
        replace=True,
    )


def _delete(match_ids: Iterable[int]) -> None:
    for batch in batches(match_ids, IDS_PER_QUERY):
        Match.objects.filter(id__in=batch).delete()
