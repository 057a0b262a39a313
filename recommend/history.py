"""Reads shoppers' histories as they are now, so a new event counts without retraining."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter, itemgetter
from typing import Any

from django.db.models import F, QuerySet, TextField, Value
from django.db.models.functions import Cast, Coalesce

from activity.models import Event
from core.compiled import Slot
from core.joint_query import JointQuery, Parts
from recommend.collaborative.recommender import EVENT_STRENGTHS, History, history_of
from reviews.models import Review

_NEWEST_ROWS = 300
# Times are only compared. As text in UTC they sort alike, and cost far less to read.
_WHEN = Coalesce(Cast("time", TextField()), Value("", TextField()))
_recency = attrgetter("when", "id")


def shopper_history(user_id: int | None, just_viewed: Sequence[int] = ()) -> History:
    """`just_viewed` are the products of the browser's cookie, newest first."""
    if user_id is None:
        return _history([], [], just_viewed)
    found = _own_rows.rows(user_id)
    events, reviews = (
        sorted(found[name], key=_recency, reverse=True) for name in ("events", "reviews")
    )
    return _history(events, reviews, just_viewed)


def shopper_histories(user_ids: Sequence[int]) -> dict[int, History]:
    """The same for many at once, less those who have done nothing."""
    found: dict[int, tuple[list[Any], list[Any]]] = defaultdict(lambda: ([], []))
    for kind, rows in enumerate(_newest_first()):
        for row in rows.filter(user__in=user_ids):
            if len(own := found[row[0]][kind]) < _NEWEST_ROWS:
                own.append(row)
    return {id_: _history(*found[id_]) for id_ in user_ids if id_ in found}


def _newest_first() -> tuple[QuerySet[Any, Any], QuerySet[Any, Any]]:
    events = Event.objects.annotate(when=_WHEN).order_by("-time", "-id")
    reviews = Review.objects.annotate(when=_WHEN).order_by(F("time").desc(nulls_last=True), "-id")
    return (
        events.values_list("user", "when", "listing__product", "kind", "id"),
        reviews.values_list("user", "when", "listing__product", "rating", "shop", "id"),
    )


def _rows_of(user: Slot) -> Parts:
    events, reviews = (rows.filter(user=user)[:_NEWEST_ROWS] for rows in _newest_first())
    return {"events": events, "reviews": reviews}


_own_rows = JointQuery(_rows_of)


def _history(events: Any, reviews: Any, just_viewed: Sequence[int] = ()) -> History:
    steps = []
    ratings: dict[int, float] = {}
    shop_ratings: dict[int, float] = {}
    for _, time, product_id, rating, shop_id, _ in reviews:
        if product_id:
            steps.append((time, product_id, 1.0))
        if rating:
            (ratings if product_id else shop_ratings).setdefault(product_id or shop_id, rating)
    steps += [(time, id_, EVENT_STRENGTHS[kind]) for _, time, id_, kind, _ in events]
    steps.sort(key=itemgetter(0), reverse=True)
    # Views that are stored already keep their true place; the rest are only seconds old.
    stored = {product_id for _, product_id, _ in steps}
    unstored = [(id_, EVENT_STRENGTHS[Event.Kind.VIEW]) for id_ in just_viewed if id_ not in stored]
    return history_of([*unstored, *(step[1:] for step in steps)], ratings, shop_ratings)
