"""What follows when a shop is approved or suspended."""

from catalog.cards import BATCH, catalog_write, refresh_cards
from catalog.categories import category_ids
from catalog.matching.products import regroup
from catalog.matching.upkeep import queue_matching
from catalog.models import Listing, Offer
from catalog.price_log import log_visibility
from core.bulk import in_turns, update_rows
from shops.models import Shop


def refresh_shop(shop: Shop) -> None:
    with catalog_write():  # so that an import's batch is either here or sees the new status
        listing_ids = list(shop.listings.order_by("id").values_list("id", flat=True))
    for batch in in_turns(listing_ids, BATCH):
        with catalog_write():
            listings = Listing.objects.filter(id__in=batch)
            paths = dict(listings.values_list("id", "category_path"))
            categories = category_ids(shop, paths.values())
            update_rows(Listing, ("category",), ((categories.get(p), i) for i, p in paths.items()))
            products = regroup(set(batch)).union(listings.values_list("product", flat=True))
            log_visibility(Offer.objects.filter(listing__in=batch))
            refresh_cards(products, reworded=products)
    if listing_ids:
        queue_matching(shop)
