"""Keeps the review totals on listings and shops, so that no card needs a query."""

from collections.abc import Collection

from django.db.models import Count, Q, Sum

from catalog.cards import BATCH, ReviewTotals, catalog_write, store_review_totals
from catalog.models import Listing
from core.bulk import in_turns, update_rows
from reviews.aspects.summarising import summarise_listings, summarise_shops
from reviews.grades.evidence import withdraw_unfounded_grades
from reviews.models import Review
from reviews.opinions.averages import REPEAT_POLARITY, RETURN_POLARITY
from shops.models import Shop

_SHOP_TOTALS = ("rating_count", "rating_sum", "verified_count", "verified_sum")


def refresh_totals(*, listing_ids: Collection[int] = (), shop_ids: Collection[int] = ()) -> None:
    """`shop_ids` are those whose own reviews changed, not their listings'."""
    for batch in in_turns(sorted(listing_ids), BATCH):
        with catalog_write():
            _refresh_listings(batch)
            summarise_listings(batch)
            sellers = Listing.objects.filter(id__in=batch).values_list("shop", flat=True)
            withdraw_unfounded_grades(set(sellers))
    for batch in in_turns(sorted(shop_ids), BATCH):
        with catalog_write():
            _refresh_shops(batch)
            summarise_shops(batch)
            withdraw_unfounded_grades(batch)


def _refresh_listings(ids: list[int]) -> None:
    rows = (
        Review.objects.published()
        .filter(listing__in=ids)
        .values_list("listing")
        .annotate(Count("rating"), Sum("rating"), Count("polarity"), Sum("polarity"))
    )
    stated = {id_: [each or 0 for each in totals] for id_, *totals in rows}
    totals = {}
    listings = Listing.objects.filter(id__in=ids)
    for id_, repeats, returns in listings.values_list("id", "repeat_buyers", "returners"):
        ratings, stars, opinions, polarity = stated.get(id_, (0, 0, 0, 0))
        polarity += repeats * REPEAT_POLARITY + returns * RETURN_POLARITY
        # Rounded, as a sum's last digits depend on the order of the rows.
        totals[id_] = ReviewTotals(
            ratings, round(stars, 3), opinions + repeats + returns, round(polarity, 3)
        )
    store_review_totals(totals)


def _refresh_shops(ids: list[int]) -> None:
    verified = Q(is_verified=True)
    rows = (
        Review.objects.published()
        .filter(shop__in=ids, listing=None)
        .values_list("shop")
        .annotate(
            count=Count("rating"),
            stars=Sum("rating", default=0),
            verified=Count("rating", filter=verified),
            verified_stars=Sum("rating", filter=verified, default=0),
        )
    )
    found = {id_: totals for id_, *totals in rows}
    update_rows(Shop, _SHOP_TOTALS, ((*found.get(id_, (0, 0, 0, 0)), id_) for id_ in ids))
