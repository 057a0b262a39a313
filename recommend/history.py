"""Reads shoppers' histories as they are now, so a new event counts without retraining."""

import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np
from django.db.models import F, QuerySet, TextField, Value
from django.db.models.functions import Cast, Coalesce

from activity.models import Event
from core.compiled import Slot
from core.joint_query import JointQuery, Parts
from recommend.steps import STEP, Act, History, steps_of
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
    steps = [
        (user, id_, _seconds(when), kind, None, None, 0) for user, when, id_, kind, _ in events
    ]
    shop_steps: list[Any] = []
    for user, when, product_id, stars, shop_id, _ in reviews:
        row = user, product_id or shop_id, _seconds(when), Act.REVIEW, stars, None, 0
        (steps if product_id else shop_steps).append(row)
    stored = np.array(sorted(steps, key=itemgetter(2), reverse=True)[::-1], STEP)
    # Views that are stored already keep their true place; the rest are only seconds old.
    unstored = [id_ for id_ in just_viewed[::-1] if id_ not in stored["item"]]
    fresh = steps_of(unstored, Act.VIEW, time.time())
    return History(np.concatenate([stored, fresh]), np.array(shop_steps[::-1], STEP))


def _seconds(when: str) -> float:
    return datetime.fromisoformat(when).replace(tzinfo=UTC).timestamp() if when else 0
