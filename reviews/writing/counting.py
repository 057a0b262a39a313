"""Taking reviews out of the totals, and keeping those right."""

from collections.abc import Collection
from typing import Protocol

from django.db.models import QuerySet

from catalog.cards import catalog_write
from core.bulk import update_rows
from reviews.models import Review
from reviews.totals import refresh_totals


class Placed(Protocol):
    @property
    def shop_id(self) -> int: ...

    @property
    def listing_id(self) -> int | None: ...


def recount(reviews: Collection[Placed]) -> None:
    """Refreshes the totals of whatever these are about."""
    refresh_totals(
        listing_ids={each.listing_id for each in reviews if each.listing_id},
        shop_ids={each.shop_id for each in reviews if not each.listing_id},
    )


def hold(reviews: QuerySet[Review], doubt: Review.Doubt) -> None:
    """Those of them that are published wait for the operator."""
    with catalog_write():
        held = list(reviews.filter(status=Review.Status.PUBLISHED).only("shop", "listing"))
        rows = ((Review.Status.HELD, doubt, each.id) for each in held)
        update_rows(Review, ("status", "doubt"), rows)
        recount(held)
