"""Puts listings on product pages. Matching sets only `Listing.product`, so it can be undone."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Count, F, Window

from catalog.matching.grouping import Candidate, group
from catalog.matching.identifiers import identifiers as identifiers_of
from catalog.matching.pages import Place, assign_pages
from catalog.models import Identifier, Listing, Offer
from core.bulk import batches, insert_rows
from shops.models import Shop

# More uses of one identifier in one shop make it a placeholder, and it is not even read.
_MOST_USES_IN_A_SHOP = 5
_IDS_PER_QUERY = 5000


class Described(NamedTuple):
    id: int
    is_new: bool
    title: str
    brand: str
    model: str
    attributes: Mapping[str, str]
    barcodes: list[str]


def match_listings(shop_id: int, listings: Sequence[Described]) -> set[int]:
    """Give these listings their identifiers, and regroup all that this touches.

    Call inside `catalog_write`. Returns the products that gained or lost a listing.
    """
    identifiers = {
        each.id: {
            value
            for barcode in each.barcodes or [""]
            for value in identifiers_of(
                barcode=barcode, brand=each.brand, model=each.model, title=each.title
            )
        }
        for each in listings
    }
    stored = Identifier.objects.filter(listing__in=identifiers)
    # A dropped identifier may be trusted again on the shop's other listings.
    values = set(stored.values_list("value", flat=True))
    if values:
        stored.delete()
    insert_rows(
        Identifier,
        ("listing", "shop", "value"),
        ((id_, shop_id, value) for id_, each in identifiers.items() for value in each),
    )
    return regroup(set(identifiers), values)


def regroup(listing_ids: set[int], values: Collection[str] = ()) -> set[int]:
    """Group again all that these listings and identifiers touch, as `match_listings` does."""
    places, holders = _neighbourhood(listing_ids, set(values))
    return assign_pages(_groups(places, holders), places)


def _neighbourhood(
    listings: set[int], values: set[str]
) -> tuple[dict[int, Place], dict[str, list[int]]]:
    """All the listings reached through a shared identifier or page, and who holds what."""
    places: dict[int, Place] = {}
    holders: dict[str, list[int]] = {}
    seen_products: set[int | None] = {None}
    while listings or values:
        for batch in batches(listings, _IDS_PER_QUERY):
            for id_, page, former, status, value in Listing.objects.filter(
                id__in=batch
            ).values_list("id", "product", "former_product", "shop__status", "identifiers__value"):
                places[id_] = Place(page, former, status == Shop.Status.APPROVED)
                if value and value not in holders:
                    values.add(value)
        pages = {places[id_].page for id_ in listings} - seen_products
        seen_products |= pages
        listings = set()
        for page_batch in batches(pages, _IDS_PER_QUERY):
            listings.update(
                Listing.objects.filter(product__in=page_batch).values_list("id", flat=True)
            )
        holders |= {value: [] for value in values}
        for value_batch in batches(values, _IDS_PER_QUERY):
            for value, id_ in (
                Identifier.objects.filter(value__in=value_batch)
                .annotate(uses=Window(Count("id"), partition_by=[F("value"), F("shop")]))
                .filter(uses__lte=_MOST_USES_IN_A_SHOP)
                .values_list("value", "listing")
            ):
                holders[value].append(id_)
                listings.add(id_)
        listings -= places.keys()
        values = set()
    return places, holders


def _groups(places: Mapping[int, Place], holders: Mapping[str, list[int]]) -> list[list[int]]:
    identifiers = defaultdict(set)
    for value, ids in holders.items():
        for id_ in ids:
            identifiers[id_].add(value)
    contested = {id_ for ids in holders.values() if len(ids) > 1 for id_ in ids}
    candidates = []
    for batch in batches(contested, _IDS_PER_QUERY):
        conditions = defaultdict(set)
        offers = Offer.objects.filter(listing__in=batch)
        for id_, condition in offers.values_list("listing", "condition"):
            conditions[id_].add(condition)
        rows = Listing.objects.filter(id__in=batch)
        candidates += [
            Candidate(
                **row,
                is_public=places[row["id"]].is_public,
                conditions=frozenset(conditions[row["id"]]),
                identifiers=frozenset(identifiers[row["id"]]),
            )
            for row in rows.values("id", "shop_id", "title", "brand", "attributes")
        ]
    return group(candidates) + [[id_] for id_ in places if id_ not in contested]
