from datetime import timedelta

from django.core.cache import cache
from django.db.models.signals import post_save
from django.utils import timezone

from catalog.importing.importer import after_import
from orders.models import OrderEvent
from reviews.writing.relisting import follow_relistings
from reviews.writing.staff import hold_staff_reviews, note_joining
from reviews.writing.twins import settle_merges
from reviews.writing.verifying import follow_delivery, unverify_insider
from runs.schedule import on_tick
from shops.models import Membership

_MERGES_SEEN = "reviews.merges-seen"
_LISTINGS_SEEN = "reviews.listings-seen"
# A merge's time is taken before it commits.
_OVERLAP = timedelta(minutes=2)


def follow_merges() -> None:
    """If the cache has forgotten the last look, all merges are looked at."""
    now = timezone.now()
    settle_merges(cache.get(_MERGES_SEEN))
    cache.set(_MERGES_SEEN, now - _OVERLAP, None)


def follow_listings() -> None:
    """Hourly, since any new listing can make two shops rivals, or succeed a hidden one."""
    if cache.add(_LISTINGS_SEEN, True, 3600):
        hold_staff_reviews()
        follow_relistings()


def _order_event_saved(instance: OrderEvent, created: bool, **_signal: object) -> None:
    if created and instance.kind == OrderEvent.Kind.DELIVERED and instance.part:
        follow_delivery(instance.part)


def _member_saved(instance: Membership, created: bool, **_signal: object) -> None:
    if created:
        note_joining(instance)
        unverify_insider(instance.user_id, instance.shop_id)


def register() -> None:
    post_save.connect(_order_event_saved, OrderEvent)
    post_save.connect(_member_saved, Membership)
    after_import(lambda progress: follow_merges())
    on_tick(follow_merges)
    on_tick(follow_listings)
