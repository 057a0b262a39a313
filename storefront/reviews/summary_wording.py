"""A summary as its template shows it. Each count links to the reviews behind it."""

from functools import lru_cache
from typing import Any, NamedTuple

from django.utils.translation import gettext, ngettext

from core.locales import language, number
from reviews.aspects.kinds import Aspect
from reviews.aspects.names import ASPECT_NAMES
from reviews.models import Review
from storefront.reviews.filters import code
from storefront.reviews.summary import SENTIMENTS, STARS, Quote, ReviewSummary, Said


class Words(NamedTuple):
    stars: dict[int, str]
    aspects: dict[Aspect, str]
    sentiments: dict[Review.Sentiment, str]
    verdicts: dict[Review.Sentiment, str]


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
    origin: str  # that the quote is of a verified purchase, or from elsewhere


class AspectRow(NamedTuple):
    name: str
    link: str
    verdicts: list[Verdict]


def summary_context(summary: ReviewSummary, address: str) -> dict[str, Any]:
    """`address` is that of the page of all these reviews."""
    words = words_in(language())
    by_stars = [
        (words.stars[each], "stars", f"stars={each}", count)
        for each, count in summary.stars.items()
    ]
    by_sentiment = [
        (words.sentiments[each], code(each), f"sentiment={code(each)}", count)
        for each, count in summary.sentiments.items()
    ]
    return {
        "bar_groups": [bars for rows in (by_stars, by_sentiment) if (bars := _bars(rows, address))],
        "without_stars": summary.judged_by_words,
        "aspect_rows": [
            AspectRow(words.aspects[aspect], f"{link}#list", _verdicts(said, link, words))
            for aspect, said in summary.aspects.items()
            for link in [f"{address}?aspect={code(aspect)}"]
        ],
    }


@lru_cache
def words_in(_language: str) -> Words:
    return Words(
        stars={
            each: ngettext("%(number)s star", "%(number)s stars", each) % {"number": number(each)}
            for each in STARS
        },
        aspects={each: str(name) for each, name in ASPECT_NAMES.items()},
        sentiments={each: str(each.label) for each in SENTIMENTS},
        verdicts={
            Review.Sentiment.POSITIVE: gettext("%(number)s positive"),
            Review.Sentiment.NEUTRAL: gettext("%(number)s neutral"),
            Review.Sentiment.NEGATIVE: gettext("%(number)s negative"),
        },
    )


def _bars(rows: list[tuple[str, str, str, int]], address: str) -> list[Bar]:
    total = sum(row[-1] for row in rows)
    return [
        Bar(name, kind, f"{address}?{query}#list" if count else "", number(count), f"{share:.3f}")
        for name, kind, query, count in (rows if total else ())
        for share in [count / total]
    ]


def _verdicts(said: list[Said], link: str, words: Words) -> list[Verdict]:
    verdicts = []
    for sentiment, reviews, quote in said:
        # A neutral remark is quoted only where nobody praises or complains.
        shown = None if sentiment == Review.Sentiment.NEUTRAL and len(said) > 1 else quote
        verdicts.append(
            Verdict(
                kind=code(sentiment),
                link=f"{link}&sentiment={code(sentiment)}#list",
                label=words.verdicts[sentiment] % {"number": number(reviews)},
                quote=shown.text if shown else "",
                origin=_origin(shown) if shown else "",
            )
        )
    return verdicts


def _origin(quote: Quote) -> str:
    if quote.source:
        return gettext("From %(source)s") % {"source": quote.source}
    return gettext("Verified purchase") if quote.is_verified else ""
