"""Unlisting the offers that a full catalog no longer has. Only the owner asks for that."""

from django.db.models import QuerySet
from django.utils.translation import gettext

from catalog.cards import BATCH, catalog_write
from catalog.importing.tally import Tally
from catalog.models import Feed, Offer
from catalog.saving.by_id import change_offers
from core.bulk import in_turns, paged
from core.progress import Progress
from shops.models import Shop


def count_missing(shop: Shop, feed: Feed | None, tally: Tally) -> int:
    """Also notes them in the tally. A feed answers only for the offers that it has brought."""
    if not tally.report.has_good_rows():
        return 0
    offers = listed_offers(shop).filter(fed_values__feed=feed) if feed else listed_offers(shop)
    return sum(
        map(tally.note_missing, paged(offers.values_list("id", "listing__key", "sku"), 5000))
    )


def unlist_missing(shop: Shop, tally: Tally, progress: Progress) -> None:
    for batch in in_turns(tally.missing_offers(), BATCH):
        with catalog_write():
            progress(gettext("Unlisting what the file no longer has"))
            ids = listed_offers(shop).filter(id__in=batch).values_list("id", flat=True)
            change_offers(shop, {id_: {"unlisted": Offer.Unlisted.MISSING.value} for id_ in ids})


def listed_offers(shop: Shop) -> QuerySet[Offer]:
    """With those that are only paused."""
    return shop.offers.filter(unlisted__in=(Offer.Unlisted.NO, Offer.Unlisted.PAUSED))
