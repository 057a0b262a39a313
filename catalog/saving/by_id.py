"""Changing offers that are known by their ids."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from catalog.models import Offer
from catalog.saving.applying import apply_records
from catalog.saving.records import ListingRecord, OfferRecord
from catalog.saving.states import Pair, Target, load_listings
from catalog.saving.writing import write_targets
from shops.models import Shop


def change_offers(shop: Shop, changes: Mapping[int, dict[str, Any]]) -> None:
    """Call inside `catalog_write`, with a batch of new field values by offer."""
    listing_ids = set(Offer.objects.filter(id__in=changes).values_list("listing", flat=True))
    pairs = defaultdict(list)
    for listing in load_listings(shop.id, listing_ids).values():
        for offer in listing.offers:
            if offer.id and offer.id in changes:
                pairs[listing].append(Pair(OfferRecord(changes[offer.id]), offer, listing))
    targets = [
        Target(ListingRecord({}, [pair.record for pair in its], id=listing.id), listing, its)
        for listing, its in pairs.items()
    ]
    apply_records(targets)
    write_targets(shop, targets)
