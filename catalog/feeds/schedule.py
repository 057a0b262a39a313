"""Adding, running and removing feeds. Each run is an upload whose file a worker fetches."""

from contextlib import suppress
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext

from catalog.feeds.health import queue_pausing
from catalog.models import Feed, Upload
from catalog.uploads.steps import cancel_upload, start, turn_of
from core.errors import RefusalError
from core.sentences import fill
from shops.models import Shop

MOST_FEEDS = 5


def feed_name(feed: Feed) -> str:
    """Without the password or key that an address often holds."""
    parts = urlsplit(feed.address)
    return f"{parts.hostname}{parts.path}"[:255]


def add_feed(shop: Shop, address: str, hours: int, *, unlist_missing: bool) -> Upload:
    """Its first run is a preview. The schedule starts once that is confirmed."""
    with turn_of(shop):
        if shop.feeds.count() >= MOST_FEEDS:
            raise RefusalError(
                fill(gettext("A shop can have %(most)s feeds. Remove one first."), most=MOST_FEEDS)
            )
        if shop.feeds.filter(address=address).exists():
            raise RefusalError(gettext("You have this feed already."))
        feed = shop.feeds.create(address=address, hours=hours, unlist_missing=unlist_missing)
        return run_feed(feed)


def reschedule_feed(feed: Feed, hours: int) -> None:
    due = (feed.last_success or timezone.now()) + timedelta(hours=hours)
    Feed.objects.filter(id=feed.id).update(hours=hours, due=due)


def run_feed(feed: Feed) -> Upload:
    if not settings.FETCH_URLS:
        raise RefusalError(
            gettext("This store's operator has turned the fetching of addresses off.")
        )
    if feed.shop.status != Shop.Status.APPROVED:
        raise RefusalError(
            gettext("Feeds are fetched only for an approved shop. Upload the file for now.")
        )
    with turn_of(feed.shop):
        _end_earlier_runs(feed)
        upload = Upload(
            shop=feed.shop, feed=feed, name=feed_name(feed), unlist_missing=feed.unlist_missing
        )
        start(upload, writes=feed.is_confirmed)
        Feed.objects.filter(id=feed.id).update(due=timezone.now() + timedelta(hours=feed.hours))
    return upload


def remove_feed(feed: Feed) -> None:
    """Its offers stay in the store."""
    with turn_of(feed.shop):
        _end_earlier_runs(feed)
        feed.delete()
        if feed.is_paused:
            queue_pausing(feed.shop)


def _end_earlier_runs(feed: Feed) -> None:
    if feed.uploads.filter(status__in=Upload.BUSY).exists():
        raise RefusalError(gettext("This feed is being read. Try again when that is done."))
    for earlier in feed.uploads.exclude(file=""):
        cancel_upload(earlier)


def run_due_feeds() -> None:
    due = Feed.objects.filter(due__lte=timezone.now(), is_confirmed=True).select_related("shop")
    for feed in due.order_by("due"):
        with suppress(RefusalError):  # it stays due, for a later tick
            run_feed(feed)
