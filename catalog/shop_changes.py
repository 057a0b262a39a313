"""Brings the catalog in step with a shop's status, name and holiday: at once, or in a job."""

from typing import Any

from catalog.cards import BATCH, catalog_write, refresh_cards
from catalog.models import Listing, Offer
from catalog.pictures.background import queue_fetching
from catalog.price_log import log_visibility
from catalog.publishing import refresh_shop
from core.bulk import in_turns
from core.progress import Progress, silent
from runs.jobs import JobKind, enqueue
from runs.models import Job
from shops.models import Shop

# More would keep a request waiting. Product pages do not wait for the job: they read the shop.
MOST_OFFERS_AT_ONCE = 2000


def follow_shop(shop: Shop, status_changed: bool) -> None:
    if shop.offers.all()[MOST_OFFERS_AT_ONCE:].exists():
        enqueue(FOLLOW_SHOP, {"shop": shop.id, "status_changed": status_changed})
    else:
        _follow(shop.id, status_changed, silent)
    queue_fetching(shop)


def _follow(shop_id: int, status_changed: bool, progress: Progress) -> None:
    shop = Shop.objects.get(id=shop_id)
    if not status_changed:
        refresh_cards_of(shop, progress)
        return
    followed = None
    while followed != shop.status:  # the operator may have thought better of it meanwhile
        followed = shop.status
        refresh_shop(shop)
        shop.refresh_from_db()


def refresh_cards_of(shop: Shop, progress: Progress) -> None:
    with catalog_write():  # so that an import's batch is either here or sees the change
        last = shop.offers.order_by("id").values_list("id", flat=True).last() or 0
    offers = shop.offers.filter(id__lte=last).order_by("id").values_list("id", "listing__product")
    done = 0
    while rows := list(offers.filter(id__gt=done)[: 25 * BATCH]):
        for products in in_turns(dict.fromkeys(product for _, product in rows), BATCH):
            with catalog_write():
                progress("Refreshing the shop's cards")
                listings = Listing.objects.filter(product__in=products, shop=shop)
                log_visibility(Offer.objects.filter(listing__in=listings))
                refresh_cards(products)
        done = rows[-1][0]


def _work(job: Job, progress: Progress) -> dict[str, Any]:
    _follow(job.arguments["shop"], job.arguments["status_changed"], progress)
    return {}


FOLLOW_SHOP = JobKind("follow shop", _work)
