"""Where a shopper wants things delivered, which their browser keeps in a cookie."""

import unicodedata
from urllib.parse import quote, unquote

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from core.origin import is_https
from shops.delivery.zones import COUNTRIES, Destination, country_names

LONGEST_TOWN = 80
LONGEST_POSTCODE = 20
_COOKIE = "deliver_to"
_COOKIE_SECONDS = 365 * 86_400


def destination_of(request: HttpRequest) -> Destination:
    """The store's own country, until the shopper chooses."""
    parts = [unquote(each) for each in request.COOKIES.get(_COOKIE, "").split("|")]
    if len(parts) != 3 or parts[0] not in COUNTRIES:
        return Destination(settings.COUNTRY)
    country, town, postcode = parts
    return Destination(country, tidy(town[:LONGEST_TOWN]), tidy(postcode[:LONGEST_POSTCODE]))


def remember_destination(request: HttpRequest, response: HttpResponse, place: Destination) -> None:
    response.set_cookie(
        _COOKIE,
        "|".join(quote(each, safe="") for each in (place.country, place.town, place.postcode)),
        max_age=_COOKIE_SECONDS,
        secure=is_https(request),
        httponly=True,
        samesite="Lax",
    )


def tidy(text: str) -> str:
    """On one line, with no control characters."""
    return " ".join(
        "".join(" " if unicodedata.category(each) == "Cc" else each for each in text).split()
    )


def country_name(code: str) -> str:
    return country_names().get(code, code)
