"""Puts listings on product pages. Matching sets only `Listing.product`, so it can be undone."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.db.models import Count, F, Window

from catalog.matching.grouping import Candidate, group
from catalog.models import Identifier, Listing, Offer, Product
from core.bulk import batches, insert_defaults, insert_rows, update_rows

# More uses of one identifier in one shop make it a placeholder, and it is not even read.
_MOST_USES_IN_A_SHOP = 5
_IDS_PER_QUERY = 5000


def match_listings(shop_id: int, identifiers: Mapping[int, Collection[str]]) -> set[int]:
    """Give these listings their identifiers, and regroup all that this touches.

    Call inside `catalog_write`. Returns the products that gained or lost a listing.
    """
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
    products, usable = _neighbourhood(set(identifiers), values)
    return _assign(_groups(products.keys(), usable), products)


def _neighbourhood(
    listings: set[int], values: set[str]
) -> tuple[dict[int, int | None], dict[str, list[int]]]:
    """All the listings reached through a shared identifier or page, and who holds what."""
    products: dict[int, int | None] = {}
    holders: dict[str, list[int]] = {}
    seen_products: set[int | None] = {None}
    while listings or values:
        for batch in batches(listings, _IDS_PER_QUERY):
            rows = Listing.objects.filter(id__in=batch)
            for id_, product_id, value in rows.values_list("id", "product", "identifiers__value"):
                products[id_] = product_id
                if value and value not in holders:
                    values.add(value)
        pages = {products[id_] for id_ in listings} - seen_products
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
        listings -= products.keys()
        values = set()
    return products, holders


def _groups(listing_ids: Collection[int], holders: Mapping[str, list[int]]) -> list[list[int]]:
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
        rows = Listing.objects.filter(id__in=batch).values_list("id", "shop", "title", "attributes")
        candidates += [
            Candidate(
                id_, shop, title, frozenset(conditions[id_]), traits, frozenset(identifiers[id_])
            )
            for id_, shop, title, traits in rows
        ]
    return group(candidates) + [[id_] for id_ in listing_ids if id_ not in contested]


def _assign(groups: list[list[int]], before: Mapping[int, int | None]) -> set[int]:
    """A page stays with the largest group that was on it. Groups left without get new ones."""
    after: dict[int, int] = {}
    taken: set[int] = set()
    homeless = []
    for members in sorted(groups, key=lambda each: (-len(each), each[0])):
        free = [page for id_ in members if (page := before[id_]) and page not in taken]
        if free:
            taken.add(min(free))
            after |= dict.fromkeys(members, min(free))
        else:
            homeless.append(members)
    created = insert_defaults(Product, len(homeless))
    for members, product_id in zip(sorted(homeless), created, strict=True):
        after |= dict.fromkeys(members, product_id)

    moved = {id_: page for id_, page in after.items() if page != before[id_]}
    update_rows(Listing, ("product",), ((page, id_) for id_, page in moved.items()))
    left = {old: page for id_, page in moved.items() if (old := before[id_])}
    emptied = ((page, old) for old, page in left.items() if old not in taken)
    update_rows(Product, ("merged_into",), emptied)
    return {*moved.values(), *left}
