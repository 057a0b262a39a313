"""A summary as its template shows it. Each count links to the reviews behind it."""

from functools import lru_cache
from typing import Any, NamedTuple

from django.utils.translation import gettext, ngettext

from core.locales import language, number
from reviews.aspects.names import ASPECT_NAMES
from reviews.models import Review
from storefront.reviews.filters import code
from storefront.reviews.summary import ReviewSummary, Said


class Bar(NamedTuple):
    name: str
    kind: str
    link: str  # empty if there is nothing to read
    reviews: str
    share: str  # from 0 to 1, as HTML writes numbers


class Verdict(NamedTuple):
    kind: str
    link: str
    label: str
    quote: str
    is_verified: bool


class AspectRow(NamedTuple):
    name: str
    link: str
    verdicts: list[Verdict]


def summary_context(summary: ReviewSummary, address: str) -> dict[str, Any]:
    """`address` is that of the page of all these reviews."""
    by_stars = [
        (star_label(each), "stars", f"stars={each}", count) for each, count in summary.stars.items()
    ]
    by_sentiment = [
        (str(each.label), code(each), f"sentiment={code(each)}", count)
        for each, count in summary.sentiments.items()
    ]
    return {
        "bar_groups": [bars for rows in (by_stars, by_sentiment) if (bars := _bars(rows, address))],
        "without_stars": summary.judged_by_words,
        "aspect_rows": [
            AspectRow(str(ASPECT_NAMES[aspect]), f"{link}#list", _verdicts(said, link))
            for aspect, said in summary.aspects.items()
            for link in [f"{address}?aspect={code(aspect)}"]
        ],
    }


def star_label(count: int) -> str:
    return _star_label(count, language())


@lru_cache
def _star_label(count: int, _language: str) -> str:
    return ngettext("%(number)s star", "%(number)s stars", count) % {"number": number(count)}


def _bars(rows: list[tuple[str, str, str, int]], address: str) -> list[Bar]:
    total = sum(row[-1] for row in rows)
    return [
        Bar(name, kind, f"{address}?{query}#list" if count else "", number(count), f"{share:.3f}")
        for name, kind, query, count in (rows if total else ())
        for share in [count / total]
    ]


def _verdicts(said: list[Said], link: str) -> list[Verdict]:
    verdicts = []
    for sentiment, reviews, quote in said:
        # A neutral remark is quoted only where nobody praises or complains.
        shown = None if sentiment == Review.Sentiment.NEUTRAL and len(said) > 1 else quote
        verdicts.append(
            Verdict(
                kind=code(sentiment),
                link=f"{link}&sentiment={code(sentiment)}#list",
                label=_verdict_label(sentiment, reviews, language()),
                quote=shown.text if shown else "",
                is_verified=bool(shown and shown.is_verified),
            )
        )
    return verdicts


@lru_cache(maxsize=1000)
def _verdict_label(sentiment: Review.Sentiment, reviews: int, _language: str) -> str:
    labels = {
        Review.Sentiment.POSITIVE: gettext("%(number)s positive"),
        Review.Sentiment.NEUTRAL: gettext("%(number)s neutral"),
        Review.Sentiment.NEGATIVE: gettext("%(number)s negative"),
    }
    return labels[sentiment] % {"number": number(reviews)}
