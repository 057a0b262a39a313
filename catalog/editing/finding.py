"""Searching and paging a table of offers or listings, however long it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Generic, TypeVar

from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from catalog.models import Listing, Offer
from shops.models import Shop

PAGE_SIZE = 50
_MOST_WORDS = 8

Row = TypeVar("Row", bound=Model)

_ARCHIVED = Q(unlisted=Offer.Unlisted.ARCHIVED)
OFFER_FILTERS = {
    "": "All but archived",
    "listed": "In the store",
    "hidden": "Hidden",
    "sold-out": "Out of stock",
    "no-picture": "No picture",
    "archived": "Archived",
}


@dataclass(frozen=True)
class Window(Generic[Row]):
    """Rows, the newest first. Pages go by id, so the last is as quick as the first."""

    rows: list[Row]
    newer_than: int | None  # where the neighbouring pages start, if there are any
    older_than: int | None


def window(rows: QuerySet[Row], asked: Mapping[str, object]) -> Window[Row]:
    before, after = whole_number(asked.get("before")), whole_number(asked.get("after"))
    if after is not None:
        found = list(rows.filter(pk__gt=after).order_by("pk")[: PAGE_SIZE + 1])
        if len(found) > PAGE_SIZE:
            found = found[-2::-1]
            return Window(found, found[0].pk, found[-1].pk)
        before = None
    found = list((rows.filter(pk__lt=before) if before else rows).order_by("-pk")[: PAGE_SIZE + 1])
    older_than = found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None
    newer_than = (found[0].pk if found else before - 1) if before else None
    return Window(found[:PAGE_SIZE], newer_than, older_than)


def whole_number(text: object) -> int | None:
    return int(text) if isinstance(text, str) and text.isdecimal() and len(text) < 19 else None


def search_words(query: str) -> list[str]:
    return query[:300].replace("\0", " ").split()[:_MOST_WORDS]


def table_offers(shop: Shop) -> QuerySet[Offer]:
    """With all that a row of the seller's table shows."""
    return shop.offers.select_related("listing__product").defer(
        "listing__description", "listing__attributes", "listing__images"
    )


def find_offers(shop: Shop, query: str, show: str) -> QuerySet[Offer]:
    offers = table_offers(shop)
    listed = Q(price__gt=0, unlisted="", listing__takedown="")
    if shop.status != Shop.Status.APPROVED or shop.is_away:
        listed = Q(pk__in=())
    conditions = {
        "listed": listed,
        "hidden": ~listed,
        "sold-out": Q(in_stock=False) & ~_ARCHIVED,
        "no-picture": Q(picture="", listing__pictures=[]) & ~_ARCHIVED,
        "archived": _ARCHIVED,
    }
    offers = offers.filter(conditions.get(show, ~_ARCHIVED))
    fields = ("sku", "barcode", "title", "options", "listing__title", "listing__brand")
    return offers.filter(*(_holds(word, *fields) for word in search_words(query)))


def find_listings(query: str, shop: Shop | None, *, taken_down: bool) -> QuerySet[Listing]:
    listings = Listing.objects.select_related("shop").defer("description", "attributes", "images")
    if shop:
        listings = listings.filter(shop=shop)
    if taken_down:
        listings = listings.exclude(takedown="")
    for word in search_words(query):
        condition = _holds(word, "title", "brand", "model", "shop__name")
        if any(map(str.isdecimal, word)) or "-" in word:  # only then may it be a code
            offers = Offer.objects.filter(_holds(word, "sku", "barcode"), listing=OuterRef("id"))
            condition |= Q(Exists(offers))
        listings = listings.filter(condition)
    return listings


def _holds(word: str, *fields: str) -> Q:
    # SQLite ignores the letter case of ASCII only.
    cases = {word} if word.isascii() else {word, word.lower(), word.capitalize(), word.upper()}
    return reduce(or_, (Q((f"{field}__icontains", each)) for field in fields for each in cases))
