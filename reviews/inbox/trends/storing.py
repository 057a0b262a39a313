"""Counting ahead for the shops and listings that have many reviews."""

from datetime import timedelta

from django.db.models import Count
from django.utils import timezone

from reviews.inbox.finding import published_reviews
from reviews.inbox.trends.counting import Period, count_trend
from reviews.models.inbox import StoredTrend
from shops.models import Shop

MOST_COUNTED_LIVE = 2000
_GOOD_FOR = timedelta(minutes=55)  # the job comes each hour
_LARGE_CHANGE = 0.01


def store_trends(shop: Shop) -> None:
    by_listing = published_reviews(shop).values_list("listing").annotate(Count("id"))
    sizes: dict[int | None, int] = dict(by_listing)
    sizes[None] = sum(sizes.values())
    stored = {each.listing_id: each for each in StoredTrend.objects.filter(shop=shop)}
    for listing_id in {*sizes, *stored}:
        size, old = sizes.get(listing_id, 0), stored.get(listing_id)
        if size <= MOST_COUNTED_LIVE:
            if old:
                old.delete()
        elif not (old and _is_good(old, size)):
            now = timezone.now()
            counts = {each.value: count_trend(shop.id, listing_id, each) for each in Period}
            StoredTrend.objects.update_or_create(
                shop=shop,
                listing_id=listing_id,
                defaults={"reviews": size, "counts": counts, "counted": now},
            )


def _is_good(stored: StoredTrend, size: int) -> bool:
    is_new = timezone.now() - stored.counted < _GOOD_FOR
    return is_new and abs(size - stored.reviews) <= _LARGE_CHANGE * size
