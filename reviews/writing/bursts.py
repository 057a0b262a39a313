"""Holds reviews that new accounts write in numbers, the first of them too."""

from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from catalog.models import Listing
from reviews.models import Review
from reviews.models.moderation import Decision
from reviews.writing.counting import hold

WINDOW = timedelta(hours=24)
NEW_FOR = timedelta(days=7)
# A shop can mark an accomplice's order delivered at once, which a real parcel seldom is.
BUYER_NEW_FOR = timedelta(days=2)
WRITERS_ON_A_PAGE = 5  # a product's, or the shop's own reviews
WRITERS_ON_A_SHOP = 10  # with all its listings
UNVERIFIED_BY_A_WRITER = 6


def hold_bursts(review: Review) -> None:
    """Those that this new review is part of. Call inside `catalog_write`."""
    recent = Review.objects.filter(
        Q(user__date_joined__gt=F("time") - BUYER_NEW_FOR)
        | Q(user__date_joined__gt=F("time") - NEW_FOR, is_verified=False),
        is_written_here=True,
        time__gt=timezone.now() - WINDOW,
    )
    if not recent.filter(id=review.id).exists():
        return
    on_shop = recent.filter(shop=review.shop_id)
    on_page = on_shop.filter(listing=None)
    if review.listing:
        listings = Listing.objects.filter(product=review.listing.product_id)
        on_page = recent.filter(shop__in=listings.values("shop"), listing__in=listings)
    by_writer = recent.filter(user=review.user_id, is_verified=False)
    for burst, counted, least in (
        (on_page, "user", WRITERS_ON_A_PAGE),
        (on_shop, "user", WRITERS_ON_A_SHOP),
        (by_writer, "id", UNVERIFIED_BY_A_WRITER),
    ):
        if burst.values(counted).distinct()[:least].count() == least:
            hold(_undecided(burst), Review.Doubt.BURST)


def _undecided(reviews: QuerySet[Review]) -> QuerySet[Review]:
    return reviews.exclude(decisions__action=Decision.Action.PUBLISH)
