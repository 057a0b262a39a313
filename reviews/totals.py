"""Keeps the review totals on listings and shops, so that no card needs a query."""

from collections.abc import Collection

from django.db.models import Count, Sum

from catalog.cards import BATCH, ReviewTotals, catalog_write, store_review_totals
from core.bulk import in_turns, update_rows
from reviews.models import Review
from shops.models import Shop


def refresh_totals(*, listing_ids: Collection[int] = (), shop_ids: Collection[int] = ()) -> None:
    for batch in in_turns(sorted(listing_ids), BATCH):
        with catalog_write():
            rows = (
                Review.objects.filter(listing__in=batch)
                .values_list("listing")
                .annotate(Count("rating"), Sum("rating"), Count("polarity"), Sum("polarity"))
            )
            # Rounded, as a sum's last digits depend on the order of the rows.
            store_review_totals(
                {id_: ReviewTotals(*(round(n or 0, 3) for n in totals)) for id_, *totals in rows}
            )
    with catalog_write():
        about_shops = Review.objects.filter(shop__in=shop_ids, listing=None)
        by_shop = about_shops.values_list("shop").annotate(Count("rating"), Sum("rating"))
        totals = ((count, stars or 0, id_) for id_, count, stars in by_shop)
        update_rows(Shop, ("rating_count", "rating_sum"), totals)
