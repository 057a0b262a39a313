"""Unlisting the offers that a full catalog no longer has. Only the owner asks for that."""

from catalog.cards import BATCH, catalog_write
from catalog.importing.tally import Tally
from catalog.models import Feed, Offer
from catalog.saving.by_id import change_offers
from core.bulk import paged
from core.progress import Progress
from shops.models import Shop


def unlist_missing(
    shop: Shop, feed: Feed | None, tally: Tally, progress: Progress, *, writes: bool
) -> int:
    """A feed answers only for the offers that it has brought."""
    if not tally.report.has_good_rows():
        return 0
    offers = shop.offers.filter(unlisted__in=(Offer.Unlisted.NO, Offer.Unlisted.PAUSED))
    if feed:
        offers = offers.filter(fed_values__feed=feed)
    count = 0
    for rows in paged(offers.values_list("id", "listing__key", "sku"), BATCH):
        missing = [row[0] for row in rows if tally.is_missing(*row)]
        count += len(missing)
        if writes and missing:
            with catalog_write():
                progress("Unlisting what the file no longer has")
                change_offers(
                    shop, {id_: {"unlisted": Offer.Unlisted.MISSING.value} for id_ in missing}
                )
    return count
