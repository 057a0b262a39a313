"""The sum of a subject's reviews: stars, sentiments, and what is said of each aspect."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import F

from core.joint_query import JointQuery, Parts
from reviews.aspects import counts
from reviews.aspects.kinds import Aspect
from reviews.models import Mention, Review
from reviews.models.aspects import Summary
from storefront.reviews.subjects import Subject, of_product, of_shop

STARS = (5, 4, 3, 2, 1)
SENTIMENTS = (Review.Sentiment.POSITIVE, Review.Sentiment.NEUTRAL, Review.Sentiment.NEGATIVE)


class Quote(NamedTuple):
    review: int
    text: str
    is_verified: bool
    source: str


class Said(NamedTuple):
    sentiment: Review.Sentiment
    reviews: int
    quote: Quote | None


@dataclass(frozen=True)
class ReviewSummary:
    stars: dict[int, int]
    sentiments: dict[Review.Sentiment, int]
    aspects: dict[Aspect, list[Said]]  # only those, and only the sentiments, that were spoken of
    written: int
    judged_by_words: int


def summary_sources(subject: Subject) -> Parts:
    quoted = Mention.objects.filter(
        review__highlights__aspect=F("aspect"),
        **{f"review__highlights__{name}": value for name, value in subject.items()},
        review__status=Review.Status.PUBLISHED,
        review__is_read=True,  # or else its writer has just changed these words
    )
    return {
        "summaries": Summary.objects.filter(**subject).values_list("counts"),
        "quotes": quoted.values_list(
            *("aspect", "sentiment", "quote", "review"),
            *("review__is_verified", "review__source", "review__helpful", "review__time"),
        ),
    }


_of_product = JointQuery(lambda product: summary_sources(of_product(product)))
_of_shop = JointQuery(lambda shop: summary_sources(of_shop(shop)))


def product_summary(product_id: int) -> ReviewSummary:
    return read_summary(_of_product.rows(product_id))


def shop_summary(shop_id: int) -> ReviewSummary:
    return read_summary(_of_shop.rows(shop_id))


def read_summary(rows: Mapping[str, list[Any]]) -> ReviewSummary:
    total: Counter[str] = Counter()
    for row in rows["summaries"]:
        total.update(row.counts)
    # Each listing puts a quote forward, and the most trusted one is left standing.
    quotes = {
        (row.aspect, row.sentiment): Quote(
            row.review, row.quote, row.review__is_verified, row.review__source
        )
        for row in sorted(rows["quotes"], key=_trust)
    }
    aspects = {
        aspect: [
            Said(sentiment, reviews, quotes.get((aspect, sentiment)))
            for sentiment in SENTIMENTS
            if (reviews := total.get(counts.with_mention(aspect, sentiment)))
        ]
        for aspect in (Aspect if total else ())
    }
    return ReviewSummary(
        stars={stars: total[counts.with_stars(stars)] for stars in STARS},
        sentiments={each: total[counts.with_sentiment(each)] for each in SENTIMENTS},
        aspects={aspect: said for aspect, said in aspects.items() if said},
        written=total[counts.WRITTEN],
        judged_by_words=total[counts.JUDGED_BY_WORDS],
    )


def _trust(row: Any) -> tuple[Any, ...]:
    time = row.review__time
    return row.review__is_verified, row.review__helpful, time is not None, time, row.review
