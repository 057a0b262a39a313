"""A merge can put two of one shopper's reviews on one product. Then only one of them counts."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from catalog.cards import catalog_write
from catalog.models import Merge
from core.bulk import update_rows
from reviews.models import Review
from reviews.writing.counting import recount

Status = Review.Status


def settle_merges(since: datetime | None) -> None:
    """Also brings a replaced review back, once its merge is undone or its twin is gone."""
    merges = Merge.objects.filter(time__gte=since) if since else Merge.objects.all()
    published = _of_products().filter(status=Status.PUBLISHED)
    twins = published.filter(user=OuterRef("user"), listing__product=OuterRef("listing__product"))
    doubled = published.filter(
        Exists(twins.exclude(id=OuterRef("id"))),
        listing__product__in=merges.values("listing__product"),
    )
    replaced = Review.objects.filter(status=Status.REPLACED)
    for reviews in (doubled, replaced):
        settle_twins(Q(user__in=reviews.values("user")))


def settle_twins(writers: Q) -> None:
    if not _changes(writers):  # as nearly always, which spares the lock
        return
    with catalog_write():
        changed = _changes(writers)
        update_rows(Review, ("status",), ((each.status, each.id) for each in changed))
        recount(changed)


def _of_products() -> QuerySet[Review]:
    return Review.objects.filter(is_written_here=True, listing__isnull=False)


def _changes(writers: Q) -> list[Review]:
    """A verified review goes before an unverified one, and then the newer before the older."""
    rows = (
        _of_products()
        .filter(writers, status__in=(Status.PUBLISHED, Status.REPLACED))
        .order_by("-is_verified", "-id")
        .values_list("id", "shop", "listing", "status", "user", "listing__product")
    )
    changed, seen = [], set()
    for id_, shop_id, listing_id, status, user_id, product_id in rows:
        due = Status.REPLACED if (user_id, product_id) in seen else Status.PUBLISHED
        seen.add((user_id, product_id))
        if status != due:
            changed.append(Review(id=id_, shop_id=shop_id, listing_id=listing_id, status=due))
    return changed
