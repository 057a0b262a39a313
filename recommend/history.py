"""Reads shoppers' histories as they are now, so a new event counts without retraining."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from django.db.models import BigIntegerField, F, TextField, Value
from django.db.models.functions import Cast, Coalesce

from accounts.models import User
from activity.choices import MOST_HIDDEN
from activity.models import Event
from activity.trail import Mark, Trail
from core.bulk import among
from core.compiled import Rows, Slot, Statement, fetch
from recommend.records import (
    NO_NUMBER,
    POLARITY,
    REVIEW,
    Milliseconds,
    as_steps,
    basket_keys,
    heeded_reviews,
    make_plausible,
    numbered,
)
from recommend.steps import NO_HISTORY, NO_STEPS, Act, History

# Each act has a window of its own, so no amount of browsing pushes out a purchase.
NEWEST = {
    Act.VIEW: 300,
    Act.CART: 100,
    Act.PURCHASE: 300,
    Act.SEARCH: 30,
    Act.DISMISS: 2 * MOST_HIDDEN,  # signing in may bring more
    Act.RETURN: 300,
    Act.REVIEW: 300,
}
_ROW = np.dtype(
    [
        *[("id", "i8"), ("item", "i4"), ("milliseconds", "i8"), ("act", "i1")],
        *[("stars", "f4"), ("polarity", "f4"), ("order", "O")],
    ]
)
_MILLISECONDS, _ACT = 2, 3  # their places in a row
_NO_ORDER = Cast(Value(""), TextField())
# Among equal times, events come first, then what is not stored yet, then reviews.
_UNSTORED_IDS, _REVIEW_IDS = 2**61, 2**62
_TURNED_OFF = -1  # in place of an act


def shopper_history(user_id: int | None, trail: Trail | None = None) -> History:
    """A member's, or else the trail's guest's. One query, and none for a stranger."""
    shopper, rows = _rows(user_id, trail)
    if (trail and not trail.is_on) or any(row[_ACT] == _TURNED_OFF for row in rows):
        hidden = _history(shopper, [row for row in rows if row[_ACT] == Act.DISMISS])
        return History(hidden.steps, NO_STEPS, is_personalised=False)
    return _history(shopper, rows)


def stored_history(user_id: int | None, trail: Trail) -> History:
    """Whether or not personalisation is on. For showing to the shopper, and never for ranking."""
    return _history(*_rows(user_id, trail))


def shopper_histories(user_ids: Sequence[int]) -> dict[int, History]:
    """The same for many at once, less those who have done nothing or turned it off."""
    found: dict[int, dict[int, list[Any]]] = defaultdict(lambda: defaultdict(list))
    wanted = User.objects.filter(id__in=among(user_ids)).exclude(personalisation=False)
    for rows in (_events("user"), _reviews("user")):
        for *row, user_id in rows.filter(user__in=wanted).iterator():
            if len(own := found[user_id][row[_ACT]]) < NEWEST[row[_ACT]]:
                own.append(tuple(row))
    return {
        id_: _history(id_, [row for rows in found[id_].values() for row in rows])
        for id_ in user_ids
        if id_ in found
    }


def _rows(user_id: int | None, trail: Trail | None) -> tuple[int, list[Any]]:
    if user_id:
        shopper, rows = user_id, fetch(*_statement("user"), [user_id])
    elif trail and not trail.is_new:
        shopper, rows = -trail.visitor, fetch(*_statement("visitor"), [trail.visitor])
    else:
        return 0, []
    return shopper, rows + _unstored(trail.marks, rows) if trail else rows


def _events(*more: str) -> Rows:
    item = Coalesce("listing__product", 0, output_field=BigIntegerField())
    return Event.every_kind.order_by("-time", "-id").values_list(
        "id", item, Milliseconds("time"), "kind", NO_NUMBER, NO_NUMBER.copy(), "order", *more
    )


def _reviews(*more: str) -> Rows:
    """One of a shop has minus the shop's id for its item."""
    reviews = heeded_reviews().exclude(listing__isnull=False, listing__product=None)
    item = Coalesce("listing__product", -F("shop"), output_field=BigIntegerField())
    id_, time = F("id") + _REVIEW_IDS, Milliseconds("time")
    return reviews.order_by(F("time").desc(nulls_last=True), "-id").values_list(
        id_, item, time, REVIEW, "rating", POLARITY, _NO_ORDER, *more
    )


@cache
def _statement(owner: str) -> tuple[str, list[Any]]:
    own = {owner: Slot(0)}
    parts = [_events().filter(**own, kind=kind)[: NEWEST[Act(kind)]] for kind in Event.Kind.values]
    if owner == "user":
        turned_off = User.objects.filter(id=Slot(0), personalisation=False).values_list(
            *("id", Value(0), Milliseconds("date_joined"), Value(_TURNED_OFF)),
            *(NO_NUMBER, NO_NUMBER.copy(), _NO_ORDER),
        )
        parts += _reviews().filter(**own)[: NEWEST[Act.REVIEW]], turned_off
    statements = list(map(Statement.of, parts))
    # Django cannot unite querysets that have limits on SQLite.
    sql = " UNION ALL ".join(f"SELECT * FROM ({each.sql}) part" for each in statements)
    return sql, [param for each in statements for param in each.params]


def _unstored(marks: Sequence[Mark], rows: Sequence[Any]) -> list[Any]:
    stored = {row[_MILLISECONDS] for row in rows} if marks else set()
    return [
        (_UNSTORED_IDS + at, product_id, milliseconds, kind, None, None, "")
        for at, (kind, product_id, _listing, milliseconds) in enumerate(marks)
        if milliseconds not in stored
    ]


def _history(shopper: int, found: Sequence[Any]) -> History:
    if not found:
        return NO_HISTORY
    rows = np.array(found, _ROW)
    rows = rows.take(np.lexsort((rows["id"], rows["milliseconds"])))
    steps = as_steps(rows)
    steps["shopper"] = shopper
    steps["basket"] = numbered(basket_keys(steps, rows["order"]))
    products, shops = steps.compress(steps["item"] > 0), steps.compress(steps["item"] < 0)
    shops["item"] *= -1
    for each in (products, shops):
        make_plausible(each["time"])
    return History(products, shops)
