"""What reviewers say about a product, across all its public listings."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.db.models import Count, F, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from catalog.models import Listing
from core.compiled import Slot
from core.joint_query import Parts
from core.locales import day, number
from core.templatetags.formats import stars
from reviews.models import Review

_REVIEWS_SHOWN = 6
_FIELDS = ("id", "time", "rating", "title", "text", "source", "shop__name", "is_verified")
NEWEST_FIRST = (F("time").desc(nulls_last=True), "-id")


class SentimentShare(NamedTuple):
    kind: str
    name: str
    reviews: str
    share: str  # from 0 to 1, as HTML writes numbers


class ReviewRow(NamedTuple):
    stars: str
    title: str
    text: str
    day: str
    origin: str
    is_verified: bool


def review_sources(product: Slot) -> Parts:
    return {
        "sentiments": reviews_of(product).values_list("sentiment").annotate(reviews=Count("id")),
        # One more than is shown tells whether there are more.
        "reviews": written_reviews(product)[: _REVIEWS_SHOWN + 1],
    }


def written_reviews(product: int | Slot) -> QuerySet[Any, Any]:
    """Those with a text, the newest first."""
    newest = reviews_of(product).exclude(text="").order_by(*NEWEST_FIRST)
    return newest.values_list(*_FIELDS, named=True)


def reviews_of(product: Any) -> QuerySet[Review]:
    listings = Listing.objects.public().filter(product=product)
    return Review.objects.published().filter(listing__in=listings)


def sentiment_names() -> dict[Review.Sentiment, str]:
    return {
        Review.Sentiment.POSITIVE: pgettext("reviews", "Positive"),
        Review.Sentiment.NEUTRAL: pgettext("reviews", "Neutral"),
        Review.Sentiment.NEGATIVE: pgettext("reviews", "Negative"),
    }


def sentiment_shares(rows: Mapping[str, list[Any]]) -> list[SentimentShare]:
    counts = {kind: count for kind, count in rows["sentiments"] if kind is not None}
    if not (total := sum(counts.values())):
        return []
    return [
        SentimentShare(kind.name.lower(), name, number(count), f"{count / total:.3f}")
        for kind, name in sentiment_names().items()
        for count in [counts.get(kind, 0)]
    ]


def without_stars(rows: Mapping[str, list[Any]], ratings: int) -> int:
    """How many more reviews the bars count than the rating does."""
    judged: int = sum(count for kind, count in rows["sentiments"] if kind is not None)
    return max(judged - ratings, 0)


def latest_reviews(rows: Mapping[str, list[Any]]) -> list[ReviewRow]:
    newest_first = sorted(
        rows["reviews"], key=lambda row: (row.time is not None, row.time, row.id), reverse=True
    )
    return review_rows(newest_first[:_REVIEWS_SHOWN])


def has_more_reviews(rows: Mapping[str, list[Any]]) -> bool:
    return len(rows["reviews"]) > _REVIEWS_SHOWN


def review_rows(reviews: Iterable[Any]) -> list[ReviewRow]:
    return [review_row(row, _origin(row.shop__name, row.source)) for row in reviews]


def review_row(row: Any, origin: str) -> ReviewRow:
    return ReviewRow(
        stars=stars(row.rating) if row.rating else "",
        title=row.title,
        text=row.text,
        day=day(row.time) if row.time else "",
        origin=origin,
        is_verified=row.is_verified,
    )


def _origin(shop: str, source: str) -> str:
    if source:
        return _("On the listing of %(shop)s, from %(source)s") % {"shop": shop, "source": source}
    return _("On the listing of %(shop)s") % {"shop": shop}
