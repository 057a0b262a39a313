"""Remembering what a shopper views, finds and puts in the cart, with no wait for a write.

The newest steps travel in the trail, so the very next page can use them. A thread in each web
process writes the events in batches.
"""

import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from django.http import HttpRequest

from activity.buffering import WriteBuffer
from activity.events import NewEvent, history_write, store_events
from activity.models import Event
from activity.trail import Mark, Trail, keep_trail, read_trail
from catalog.models import Listing
from core.among_query import AmongQuery
from core.bulk import batches
from shops.models import Membership

RECENT_VIEWS = 12
RESULTS_NOTED = 3
_IN_TRAIL: dict[int, int] = {
    Event.Kind.VIEW: RECENT_VIEWS,
    Event.Kind.CART: 6,
    Event.Kind.SEARCH: 2 * RESULTS_NOTED,
}
_CRAWLER = re.compile(r"bot[/;)-]|bot$|crawl|spider|slurp|\+https?://")

_teams = AmongQuery(lambda ids: Membership.objects.filter(user__in=ids).values_list("user", "shop"))
_listings = AmongQuery(
    lambda ids: Listing.objects.filter(product__in=ids).values_list("id", "product", "shop")
)


class Noted(NamedTuple):
    user_id: int | None
    visitor: int | None
    marks: Sequence[Mark]


def record_view(request: HttpRequest, *, product_id: int, listing_id: int = 0) -> None:
    _record(request, Event.Kind.VIEW, [(product_id, listing_id)])


def record_additions(
    request: HttpRequest, products_and_listings: Iterable[tuple[int, int]]
) -> None:
    _record(request, Event.Kind.CART, list(dict.fromkeys(products_and_listings)))


def record_results(request: HttpRequest, product_ids: Sequence[int]) -> None:
    """Of a search, best first. The best is noted last, as the newest step counts most."""
    _record(request, Event.Kind.SEARCH, [(id_, 0) for id_ in product_ids[:RESULTS_NOTED][::-1]])


def buyers_number(request: HttpRequest) -> int:
    """The number by which a guest's order joins their history. The browser will keep it."""
    trail = read_trail(request)
    if not request.user.is_authenticated:
        _hand_in(request, trail, trail.unstored)
    return trail.visitor


def store_noted(noted: list[Noted]) -> None:
    events = [_as_events(batch) for batch in batches(noted, 1000)]
    with history_write():
        for batch in events:
            store_events(batch)


event_buffer: WriteBuffer[Noted] = WriteBuffer("views", store_noted)


def _record(request: HttpRequest, kind: int, subjects: Sequence[tuple[int, int]]) -> None:
    trail = read_trail(request)
    if not (subjects and trail.is_on) or _is_crawler(request):
        return
    now = max(int(time.time() * 1000), trail.marks[-1].milliseconds + 1 if trail.marks else 0)
    new = [Mark(kind, product_id, listing_id, now) for product_id, listing_id in subjects]
    if not _is_reload(trail, new):
        _hand_in(request, replace(trail, marks=(*trail.marks, *new)), trail.unstored + len(new))


def _is_crawler(request: HttpRequest) -> bool:
    agent = request.META.get("HTTP_USER_AGENT", "")[:500].lower()
    return not request.user.is_authenticated and bool(_CRAWLER.search(agent.replace("cubot", "")))


def _is_reload(trail: Trail, new: Sequence[Mark]) -> bool:
    """The same as the last step, within half an hour."""
    last = trail.marks[-len(new) :]
    is_same = {each[:3] for each in last} == {each[:3] for each in new}
    return is_same and new[0].milliseconds - last[0].milliseconds < 1_800_000


def _hand_in(request: HttpRequest, trail: Trail, unstored: int) -> None:
    """A guest counts once their cookie comes back. Each request of a crawler would be a new one."""
    user_id = request.user.pk
    if unstored and (user_id or not trail.is_new):
        noted = Noted(user_id, None if user_id else trail.visitor, trail.marks[-unstored:])
        if getattr(request, "auth", None) and request.method == "POST":
            store_noted([noted])  # a client with a token may keep no cookie
        else:
            event_buffer.add(noted)
        unstored = 0
    keep_trail(request, replace(trail, marks=_newest(trail.marks), unstored=unstored))


def _newest(marks: Sequence[Mark]) -> tuple[Mark, ...]:
    room, kept = dict(_IN_TRAIL), dict[tuple[int, int], Mark]()
    for mark in marks[::-1]:
        if room[mark.kind] and (key := (mark.kind, mark.product_id)) not in kept:
            kept[key] = mark
            room[mark.kind] -= 1
    return tuple(kept.values())[::-1]


def _as_events(noted: Sequence[Noted]) -> list[NewEvent]:
    """Less what a shop's own team does with its products, which says nothing of shoppers."""
    shops_of: dict[int | None, set[int]] = {}
    for member_id, shop_id in _teams.rows({each.user_id for each in noted if each.user_id}):
        shops_of.setdefault(member_id, set()).add(shop_id)
    products = {
        mark.product_id
        for each in noted
        for mark in each.marks
        if not mark.listing_id or each.user_id in shops_of
    }
    first: dict[int, int] = {}
    sellers: dict[int, set[int]] = {}
    for listing_id, product_id, shop_id in sorted(_listings.rows(products)):
        first.setdefault(product_id, listing_id)
        sellers.setdefault(product_id, set()).add(shop_id)
    events = (
        NewEvent(user_id, moment_of(mark), listing, mark.kind, "", visitor)
        for user_id, visitor, marks in noted
        for mark in marks
        if (listing := mark.listing_id or first.get(mark.product_id))
        and sellers.get(mark.product_id, set()).isdisjoint(shops_of.get(user_id, ()))
    )
    return list(dict.fromkeys(events))  # two tabs may hand in one first view


def moment_of(mark: Mark) -> datetime:
    return datetime.fromtimestamp(mark.milliseconds / 1000, UTC)
