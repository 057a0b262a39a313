"""Remembering what a shopper views, without making the page wait for a write.

The newest views travel in a signed cookie, so the very next page can use them. A thread in each
web process writes the events in batches.
"""

import secrets
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from activity.buffering import WriteBuffer
from activity.events import NewEvent, store_events
from activity.models import Event
from core.origin import is_https

RECENT_VIEWS = 12
_COOKIE = "recent"
_COOKIE_SECONDS = 30 * 86_400

event_buffer: WriteBuffer[NewEvent] = WriteBuffer("views", store_events)


@dataclass(frozen=True)
class Trail:
    visitor: int
    unstored_listing: int  # of a guest's first view, or 0
    product_ids: tuple[int, ...]  # newest first


def read_trail(request: HttpRequest) -> Trail:
    value = request.get_signed_cookie(_COOKIE, "", salt=_salt(request), max_age=_COOKIE_SECONDS)
    if not value:
        return Trail(secrets.randbits(62), 0, ())
    visitor, unstored_listing, *product_ids = map(int, value.split("."))
    return Trail(visitor, unstored_listing, tuple(product_ids))


def record_view(
    request: HttpRequest, response: HttpResponse, *, product_id: int, listing_id: int
) -> None:
    trail, user_id = read_trail(request), request.user.pk
    if trail.product_ids[:1] == (product_id,):  # a reload
        return
    # A guest counts once their cookie comes back. Each request of a crawler would be a new one.
    counts = bool(user_id or trail.product_ids)
    recent = list(dict.fromkeys((product_id, *trail.product_ids)))[:RECENT_VIEWS]
    response.set_signed_cookie(
        _COOKIE,
        ".".join(map(str, (trail.visitor, 0 if counts else listing_id, *recent))),
        salt=_salt(request),
        max_age=_COOKIE_SECONDS,
        secure=is_https(request),
        httponly=True,
        samesite="Lax",
    )
    if counts:
        now, visitor = timezone.now(), None if user_id else trail.visitor
        for viewed in filter(None, (trail.unstored_listing, listing_id)):
            event_buffer.add(NewEvent(user_id, now, viewed, Event.Kind.VIEW, "", visitor))


def _salt(request: HttpRequest) -> str:
    # One person's trail is unreadable to the next who uses the same browser.
    return f"{_COOKIE}:{request.user.pk}"
