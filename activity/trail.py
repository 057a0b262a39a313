"""The signed cookie in which a shopper's newest steps travel until they are stored."""

import secrets
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.utils.http import base36_to_int, int_to_base36

from accounts.models import User
from core.middleware import View
from core.origin import is_https

GUESTS_COOKIE = "recent"
MEMBERS_COOKIE = "own_recent"
DAYS_IN_BROWSER = 30
_DAYS_WITH_CHOICES = 365
# In META, which the API's request shares with Django's.
_READ, _UNSENT = "marketplace.trails", "marketplace.unsent_trails"


class Mark(NamedTuple):
    kind: int
    product_id: int
    listing_id: int  # 0 for any of the product's
    milliseconds: int  # since 1970


@dataclass(frozen=True)
class Trail:
    visitor: int
    is_on: bool = True  # personalisation
    has_hidden: bool = False
    unstored: int = 0  # so many of the newest marks wait for the cookie to come back
    marks: tuple[Mark, ...] = ()  # oldest first
    is_new: bool = False  # the browser has sent no cookie


def read_trail(request: HttpRequest) -> Trail:
    return _read(request, request.user if isinstance(request.user, User) else None)


def read_guests_trail(request: HttpRequest) -> Trail:
    """Whoever is signed in."""
    return _read(request, None)


def keep_trail(request: HttpRequest, trail: Trail, *, as_guest: bool = False) -> None:
    user = request.user if isinstance(request.user, User) and not as_guest else None
    for store in (_READ, _UNSENT):
        request.META.setdefault(store, {})[_cookie_and_salt(user)] = trail


def send_trail(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if _READ in request.META:  # so the answer may depend on the shopper's history
            patch_cache_control(response, private=True)
        for (cookie, salt), trail in request.META.get(_UNSENT, {}).items():
            has_choices = cookie == GUESTS_COOKIE and (trail.has_hidden or not trail.is_on)
            response.set_signed_cookie(
                cookie,
                _encoded(trail),
                salt=salt,
                max_age=86_400 * (_DAYS_WITH_CHOICES if has_choices else DAYS_IN_BROWSER),
                secure=is_https(request),
                httponly=True,
                samesite="Lax",
            )
        return response

    return middleware


def _read(request: HttpRequest, user: User | None) -> Trail:
    known: dict[tuple[str, str], Trail] = request.META.setdefault(_READ, {})
    cookie, salt = key = _cookie_and_salt(user)
    if key not in known:
        text = request.get_signed_cookie(cookie, "", salt, max_age=86_400 * _DAYS_WITH_CHOICES)
        known[key] = _decoded(text) if text else Trail(secrets.randbits(62), is_new=True)
    return replace(known[key], is_on=user.personalisation is not False) if user else known[key]


def _cookie_and_salt(user: User | None) -> tuple[str, str]:
    if user is None:
        return GUESTS_COOKIE, "recent:None"
    # So a member's trail is void for the next who uses the browser, and in all once it is cleared.
    cleared = user.history_cleared.timestamp() if user.history_cleared else 0
    return MEMBERS_COOKIE, f"{user.pk}:{cleared}"


def _encoded(trail: Trail) -> str:
    head = trail.visitor, trail.is_on, trail.has_hidden, trail.unstored
    return "_".join("-".join(int_to_base36(int(n)) for n in each) for each in (head, *trail.marks))


def _decoded(text: str) -> Trail:
    if "." in text:  # the earlier form, whose views are stored already
        return Trail(int(text.partition(".")[0]))
    head, *marks = (map(base36_to_int, each.split("-")) for each in text.split("_"))
    visitor, is_on, has_hidden, unstored = head
    return Trail(visitor, bool(is_on), bool(has_hidden), unstored, tuple(Mark(*e) for e in marks))
