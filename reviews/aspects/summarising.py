"""Counts a subject's reviews and picks those to show, so that its page reads only a few rows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import Count, F, OrderBy, Q, QuerySet, Window
from django.db.models.functions import Floor, RowNumber

from core.bulk import among, insert_rows
from reviews.aspects import counts
from reviews.models import Mention, Review
from reviews.models.aspects import Highlight, Summary

NEWEST_SHOWN = 6
HAS_WORDS = ~Q(title="", text="")
WHOLE_STARS = Floor(F("rating") + 0.5)

_HIGHLIGHT = ("shop", "listing", "review", "aspect")
_Subject = tuple[int, int | None]  # a shop, and its listing


def newest_first(path: str = "") -> tuple[OrderBy, ...]:
    return F(f"{path}time").desc(nulls_last=True), F(f"{path}id").desc()


def most_trusted_first(path: str = "") -> tuple[OrderBy, ...]:
    return F(f"{path}is_verified").desc(), F(f"{path}helpful").desc(), *newest_first(path)


def summarise_listings(ids: Collection[int]) -> None:
    """Call it inside `catalog_write`, so that two writers take turns."""
    _summarise({"listing__in": among(ids)})


def summarise_shops(ids: Collection[int]) -> None:
    _summarise({"shop__in": among(ids), "listing": None})


def requote(review: Review) -> None:
    """After a helpful mark, which changes no count. Call it inside `catalog_write`."""
    if aspects := list(review.mentions.values_list("aspect", flat=True)):
        subject = {"shop": review.shop_id, "listing": review.listing_id}
        Highlight.objects.filter(**subject, aspect__in=aspects).delete()
        insert_rows(Highlight, _HIGHLIGHT, _quoted(_mentions(subject).filter(aspect__in=aspects)))


def _mentions(subjects: dict[str, Any]) -> QuerySet[Mention]:
    return Mention.objects.filter(
        review__status=Review.Status.PUBLISHED,
        **{f"review__{name}": value for name, value in subjects.items()},
    )


def _summarise(subjects: dict[str, Any]) -> None:
    reviews, mentions = Review.objects.published().filter(**subjects), _mentions(subjects)
    for model in (Summary, Highlight):
        model.objects.filter(**subjects).delete()
    rows = ((*subject, dict(found)) for subject, found in _counted(reviews, mentions).items())
    insert_rows(Summary, ("shop", "listing", "counts"), rows)
    insert_rows(Highlight, _HIGHLIGHT, [*_newest(reviews), *_quoted(mentions)])


def _counted(
    reviews: QuerySet[Review], mentions: QuerySet[Mention]
) -> dict[_Subject, Counter[str]]:
    found: defaultdict[_Subject, Counter[str]] = defaultdict(Counter)
    groups = reviews.values_list("shop", "listing", WHOLE_STARS, "sentiment").annotate(
        reviews=Count("id"), written=Count("id", filter=HAS_WORDS)
    )
    for shop, listing, stars, sentiment, size, written in groups:
        own = found[shop, listing]
        own[counts.WRITTEN] += written
        if stars:
            own[counts.with_stars(int(stars))] += size
        if sentiment is not None:
            own[counts.with_sentiment(sentiment)] += size
            own[counts.JUDGED_BY_WORDS] += 0 if stars else size
    said = mentions.values_list("review__shop", "review__listing", "aspect", "sentiment")
    for shop, listing, aspect, sentiment, size in said.annotate(Count("id")):
        found[shop, listing][counts.with_mention(aspect, sentiment)] = size
    return found


def _newest(reviews: QuerySet[Review]) -> Iterator[tuple[Any, ...]]:
    age = Window(RowNumber(), partition_by=(F("shop"), F("listing")), order_by=newest_first())
    newest = reviews.filter(HAS_WORDS).alias(place=age).filter(place__lte=NEWEST_SHOWN)
    yield from ((*row, None) for row in newest.values_list("shop", "listing", "id"))


def _quoted(mentions: QuerySet[Mention]) -> Iterator[tuple[Any, ...]]:
    """For each aspect, its most trusted mention of each sentiment."""
    subject = ("review__shop", "review__listing")
    trust = Window(
        RowNumber(),
        partition_by=[F(name) for name in (*subject, "aspect", "sentiment")],
        order_by=most_trusted_first("review__"),
    )
    yield from mentions.alias(place=trust).filter(place=1).values_list(*subject, "review", "aspect")
