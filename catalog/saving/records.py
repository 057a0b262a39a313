"""What a file, a form or a request says about a listing. What it leaves out stays as stored."""

from dataclasses import dataclass, field
from typing import Any

from catalog.models import Offer

# The fields that can be given, each with the value that it has when new or cleared.
LISTING_DEFAULTS: dict[str, Any] = {
    **dict.fromkeys(("title", "description", "brand", "model", "category_path"), ""),
    "images": [],
}
OFFER_DEFAULTS: dict[str, Any] = {
    **dict.fromkeys(("sku", "barcode", "title", "image", "warranty"), ""),
    **dict.fromkeys(("price", "list_price", "cost", "stock", "manufactured")),
    "options": {},
    "planned_prices": [],
    "condition": Offer.Condition.NEW.value,
    "availability": Offer.Availability.BY_STOCK.value,
    "unlisted": Offer.Unlisted.NO.value,
}


@dataclass(slots=True)
class OfferRecord:
    fields: dict[str, Any]
    row: int = 0  # in its file
    id: int | None = None  # without it, the offer is found by its options or its SKU


@dataclass(slots=True)
class ListingRecord:
    fields: dict[str, Any]
    offers: list[OfferRecord]
    attributes: dict[str, str | None] = field(default_factory=dict)  # None removes one
    handle: str = ""  # the shop's name for a product with variants
    id: int | None = None  # without it, the listing is found by its handle, a SKU or its title
