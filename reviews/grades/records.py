"""Reads the shops' records from the store: verified reviews, orders and shelf readings."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import chain
from math import nan

import numpy as np
from django.db.models import Exists, F, Max, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from orders.models import Line, OrderEvent, Part, Role
from reviews.aspects.kinds import Aspect
from reviews.grades.evidence import counted_reviews
from reviews.grades.features import Facts, Feature, Record
from reviews.grades.fulfilment import Parcel, in_days, outcomes
from reviews.models import Mention
from reviews.models.grades import ShelfReading
from shops.delivery.working_days import working_days_after
from shops.models import Shop

# A feature, then the shop, buyer, time and value.
Fact = tuple[Feature, int, int, float, float]

_SHELF = (Feature.PRICE_TO_RIVALS, Feature.PRICE_TO_LIST, Feature.DISCOUNTED, Feature.STOCK_AGE)
_ORDERS_READ = timedelta(days=1000)  # enough for the earliest case's record


def read_record(now: datetime) -> Record:
    cells: dict[Feature, array[float]] = defaultdict(lambda: array("d"))
    for feature, *fact in chain(_reviews(now), _remarks(now), _orders(), _shelves()):
        cells[feature].extend(fact)
    size = (Shop.objects.aggregate(last=Max("id"))["last"] or 0) + 1
    return Record(size, {each: Facts(np.array(cells.pop(each, ()))) for each in Feature})


def _written(moment: datetime | None, now: datetime) -> float:
    """An imported review may have no date, and is then taken as old, or a date yet to come."""
    return in_days(min(moment, now)) if moment else 0


def _reviews(now: datetime) -> Iterator[Fact]:
    # An edited review says what it does only since the edit.
    rows = counted_reviews().values_list(
        "shop", "user", Coalesce("edited", "time"), "listing", "rating", "polarity"
    )
    worded = rows.annotate(is_worded=~Q(title="", text=""))
    for shop, buyer, moment, listing, stars, polarity, is_worded in worded.iterator():
        day = _written(moment, now)
        if stars:
            yield Feature.RATING, shop, buyer, day, stars
            yield Feature.RECENT_RATING, shop, buyer, day, stars
            if listing:
                yield Feature.PRODUCT_RATING, shop, buyer, day, stars
        if is_worded and polarity is not None:
            yield Feature.SENTIMENT, shop, buyer, day, polarity


def _remarks(now: datetime) -> Iterator[Fact]:
    rows = Mention.objects.filter(aspect=Aspect.QUALITY, review__in=counted_reviews()).values_list(
        "review__shop", "review__user", Coalesce("review__edited", "review__time"), "sentiment"
    )
    for shop, buyer, moment, sentiment in rows.iterator():
        yield Feature.QUALITY_REMARKS, shop, buyer, _written(moment, now), sentiment - 1


def _orders() -> Iterator[Fact]:
    if not (newest := Part.objects.aggregate(newest=Max("confirmed"))["newest"]):
        return
    closed, failed = _endings()
    zone = timezone.get_current_timezone()

    @cache
    def promised(start: date, working_days: int) -> float:
        next_day = working_days_after(start, working_days) + timedelta(days=1)
        return in_days(datetime.combine(next_day, time.min, zone))

    buyers: dict[int | str, int] = {}
    rows = Part.objects.filter(confirmed__gte=newest - _ORDERS_READ).values_list(
        *("id", "shop", "order__user", "order__email_key", "max_days", "is_pickup"),
        *("confirmed", "shipped", "delivered"),
    )
    for id_, shop, user, email, days, is_pickup, confirmed, *steps in rows.order_by().iterator():
        shipped, delivered = (each and in_days(each) for each in steps)
        parcel = Parcel(
            confirmed=in_days(confirmed),
            promised=None if days is None else promised(confirmed.astimezone(zone).date(), days),
            shipped=shipped,
            arrived=shipped if is_pickup else delivered,
            closed=closed.get(id_),
            failed=failed.get(id_),
        )
        buyer = buyers.setdefault(user or email, len(buyers))
        for feature, day, value in outcomes(parcel):
            yield feature, shop, buyer, day, value


def _endings() -> tuple[dict[int, float], dict[int, float]]:
    """By part: when it was cancelled or refused, and when its shop first failed to supply it."""
    kind = OrderEvent.Kind
    # Whoever records a lost parcel, it is not the shopper's doing.
    cancelled = Q(kind=kind.CANCELLED) & (Q(role=Role.SHOP) | Q(part__shipped__isnull=False))
    cut_short = (
        Q(kind=kind.CREDITED, role=Role.SHOP)
        & (Q(part__shipped=None) | Q(time__lte=F("part__shipped")))
        & Exists(Line.objects.filter(part=OuterRef("part"), cancelled__gt=0))
    )
    events = OrderEvent.objects.filter(part__isnull=False).order_by("-id")
    closings = events.filter(kind__in=(kind.CANCELLED, kind.REFUSED))
    closed, failed = (
        {part: in_days(moment) for part, moment in each.values_list("part", "time")}
        for each in (closings, events.filter(cancelled | cut_short))
    )
    return closed, failed


def _shelves() -> Iterator[Fact]:
    for shop, moment, *values in ShelfReading.objects.values_list("shop", "time", *_SHELF):
        for feature, value in zip(_SHELF, values, strict=True):
            yield feature, shop, 0, in_days(moment), nan if value is None else value
