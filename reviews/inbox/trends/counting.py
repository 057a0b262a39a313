"""Counting a shop's or a listing's reviews by period, aspect and sentiment."""

from bisect import bisect_right
from collections import Counter, defaultdict
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import TypedDict

from django.db.models import Max
from django.utils import timezone

from reviews.aspects.kinds import Aspect
from reviews.models import Mention, Review
from reviews.models.reviews import ReviewQuerySet

PERIODS = 12
MOST_TROUBLES = 10
_ASPECTS_OF_A_TROUBLE = 3
_QUOTES = 2
_NEGATIVE = Review.Sentiment.NEGATIVE


class Period(StrEnum):
    MONTH = "month"
    WEEK = "week"


class Complaint(TypedDict):
    aspect: int
    count: int
    quoted: list[int]  # ids of reviews, so that a removed or edited one is never quoted


class Trouble(TypedDict):
    listing: int | None  # None: the shop itself
    reviews: int
    complaining: int  # negative, or negative about an aspect
    complaints: list[Complaint]


class Tally(TypedDict):
    """Plain values, as it may be stored. Counts are by period, and then by sentiment."""

    starts: list[str]
    overall: list[list[int]]
    aspects: list[list[list[int]]]
    troubles: list[Trouble]


def count_trend(shop_id: int, listing_id: int | None, period: Period) -> Tally:
    """The periods end at the newest review, so that an imported history has a trend too."""
    about = {"listing": listing_id} if listing_id else {"shop": shop_id}
    reviews = Review.objects.published().filter(**about, sentiment__isnull=False)
    newest = reviews.filter(time__lte=timezone.now()).aggregate(newest=Max("time"))["newest"]
    if newest is None:
        return Tally(starts=[], overall=[], aspects=[[] for _ in Aspect], troubles=[])
    starts = _starts(timezone.localdate(newest), period)
    moments = [timezone.make_aware(datetime.combine(each, time.min)) for each in starts]
    return _count(reviews.filter(time__range=(moments[0], newest)), moments)


def _starts(last: date, period: Period) -> list[date]:
    back = reversed(range(PERIODS))
    if period == Period.WEEK:
        return [last - timedelta(days=last.weekday(), weeks=each) for each in back]
    months = (divmod(max(12 * last.year + last.month - 1 - each, 12), 12) for each in back)
    return [date(year, month + 1, 1) for year, month in months]


def _count(reviews: ReviewQuerySet, starts: list[datetime]) -> Tally:
    said: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    mentions = Mention.objects.filter(review__in=reviews.values("id"))
    for id_, aspect, feeling in mentions.values_list("review", "aspect", "sentiment").iterator():
        said[id_].append((aspect, feeling))

    overall, *aspects = ([[0, 0, 0] for _ in starts] for _ in range(1 + len(Aspect)))
    reviewed, complaining = Counter[int | None](), Counter[int | None]()
    blamed: defaultdict[int | None, dict[int, list[int]]] = defaultdict(dict)
    rows = reviews.order_by("-time", "-id").values_list("id", "listing", "time", "sentiment")
    for id_, listing, written, sentiment in rows.iterator():
        assert written
        assert sentiment is not None
        at = bisect_right(starts, written) - 1
        overall[at][sentiment] += 1
        complains = sentiment == _NEGATIVE
        for aspect, feeling in said.get(id_, ()):
            aspects[aspect][at][feeling] += 1
            if feeling == _NEGATIVE:
                blamed[listing].setdefault(aspect, []).append(id_)
                complains = True
        reviewed[listing] += 1
        complaining[listing] += complains

    troubles = [
        Trouble(
            listing=listing,
            reviews=reviewed[listing],
            complaining=count,
            complaints=_complaints(blamed[listing]),
        )
        for listing, count in (+complaining).most_common(MOST_TROUBLES)
    ]
    days = [each.date().isoformat() for each in starts]
    return Tally(starts=days, overall=overall, aspects=aspects, troubles=troubles)


def _complaints(blamed: dict[int, list[int]]) -> list[Complaint]:
    worst = sorted(blamed, key=lambda aspect: (-len(blamed[aspect]), aspect))
    return [
        Complaint(aspect=aspect, count=len(blamed[aspect]), quoted=blamed[aspect][:_QUOTES])
        for aspect in worst[:_ASPECTS_OF_A_TROUBLE]
    ]
