"""Compares a batch of a file's rows with what the shop has stored, and writes the difference."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from catalog.cards import refresh_cards
from catalog.categories import category_ids
from catalog.importing.plain import LISTING_DEFAULTS, OFFER_DEFAULTS, CatalogRow
from catalog.matching.products import Described, match_listings
from catalog.models import Listing, Offer, PriceChange
from core.bulk import insert_rows, update_rows
from shops.models import Shop

_NEW_LISTING = {**LISTING_DEFAULTS, "attributes": {}}
_MATCHED_ON = ("title", "brand", "model", "attributes", "barcode", "condition")


@dataclass(slots=True)
class Change:
    """A listing and its offer as they will be. The ids are None until they are stored."""

    source: CatalogRow
    listing: dict[str, Any]
    offer: dict[str, Any]
    changed_fields: set[str]
    listing_id: int | None = None
    offer_id: int | None = None
    product_id: int | None = None

    @property
    def is_new(self) -> bool:
        return self.product_id is None

    def touches(self, fields: Iterable[str]) -> bool:
        return self.is_new or not self.changed_fields.isdisjoint(fields)


def plan_changes(shop: Shop, rows: Sequence[CatalogRow]) -> list[Change]:
    stored = _stored(shop, [row.key for row in rows]) if shop.id else {}
    changes = []
    for row in rows:
        ids, listing, offer = stored.get(row.key, ((), _NEW_LISTING, OFFER_DEFAULTS))
        attributes = _merged_attributes(listing["attributes"], row.attributes)
        new_listing = {**listing, **row.listing, "attributes": attributes}
        if new_listing["images"] != listing["images"] and "pictures" not in row.listing:
            new_listing["pictures"] = []
        new_offer = {**offer, **row.offer}
        if (new_offer["list_price"] or 0) <= (new_offer["price"] or 0):
            new_offer["list_price"] = None
        changed = {name for name, value in new_listing.items() if value != listing[name]}
        changed |= {name for name, value in new_offer.items() if value != offer[name]}
        changes.append(Change(row, new_listing, new_offer, changed, *ids))
    return changes


def write_changes(shop: Shop, changes: Sequence[Change]) -> None:
    """Call inside the `catalog_write` in which the changes were planned."""
    _write_listings(shop, [change for change in changes if change.touches(_NEW_LISTING)])
    _write_offers(shop, [change for change in changes if change.touches(OFFER_DEFAULTS)])
    rematched = [
        Described(
            change.listing_id,
            change.is_new,
            change.listing["title"],
            change.listing["brand"],
            change.listing["model"],
            change.listing["attributes"],
            [change.offer["barcode"]],
        )
        for change in changes
        if change.listing_id and change.touches(_MATCHED_ON)
    ]
    reworded = match_listings(shop.id, rematched)
    searchable = (*_NEW_LISTING, "barcode")
    reworded |= {
        each.product_id for each in changes if each.product_id and each.touches(searchable)
    }
    touched = {each.product_id for each in changes if each.product_id and each.changed_fields}
    refresh_cards(touched | reworded, reworded=reworded)


def _stored(shop: Shop, keys: Sequence[str]) -> dict[str, tuple[Any, Any, Any]]:
    offer_fields = [f"offers__{name}" for name in OFFER_DEFAULTS]
    rows = Listing.objects.filter(shop=shop, key__in=keys).values_list(
        "key", "id", "offers__id", "product", *_NEW_LISTING, *offer_fields
    )
    return {
        row[0]: (
            row[1:4],
            dict(zip(_NEW_LISTING, row[4:], strict=False)),
            dict(zip(OFFER_DEFAULTS, row[-len(offer_fields) :], strict=True)),
        )
        for row in rows
    }


def _merged_attributes(
    stored: Mapping[str, str], given: Mapping[str, str | None]
) -> dict[str, str]:
    spelling = {name.casefold(): name for name in stored}
    merged = {**stored, **{spelling.get(name.casefold(), name): v for name, v in given.items()}}
    return {name: value for name, value in merged.items() if value is not None}


def _write_listings(shop: Shop, changes: Sequence[Change]) -> None:
    categories = category_ids(shop, [change.listing["category_path"] for change in changes])
    fields = (*_NEW_LISTING, "category")

    def values(change: Change) -> tuple[Any, ...]:
        return *change.listing.values(), categories.get(change.listing["category_path"])

    update_rows(Listing, fields, ((*values(c), c.listing_id) for c in changes if not c.is_new))
    new = {change.source.key: change for change in changes if change.is_new}
    rows = ((shop.id, key, *values(change)) for key, change in new.items())
    insert_rows(Listing, ("shop", "key", *fields), rows)
    for key, id_ in Listing.objects.filter(shop=shop, key__in=new).values_list("key", "id"):
        new[key].listing_id = id_


def _write_offers(shop: Shop, changes: Sequence[Change]) -> None:
    fields = tuple(OFFER_DEFAULTS)
    update_rows(Offer, fields, ((*c.offer.values(), c.offer_id) for c in changes if not c.is_new))
    new = {change.listing_id: change for change in changes if change.is_new}
    no_options: dict[str, str] = {}
    rows = ((shop.id, id_, no_options, *change.offer.values()) for id_, change in new.items())
    insert_rows(Offer, ("shop", "listing", "options", *fields), rows)
    for listing_id, id_ in Offer.objects.filter(listing__in=new).values_list("listing", "id"):
        new[listing_id].offer_id = id_

    now = timezone.now()
    repriced = [change for change in changes if "price" in change.changed_fields]
    insert_rows(
        PriceChange,
        ("offer", "time", "price", "from_sales"),
        ((change.offer_id, now, change.offer["price"], False) for change in repriced),
    )
