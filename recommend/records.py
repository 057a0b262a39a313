"""From stored events and reviews to steps: the part that training and a live history share."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db.models import (
    BigIntegerField,
    Case,
    F,
    FloatField,
    Func,
    Q,
    QuerySet,
    Value,
    When,
)
from django.db.models.functions import Coalesce

from core.arrays import Array, Ints
from recommend.steps import STEP, Act
from reviews.models import Review

# An export that lacks a time tends to write one in 1900 or 1970.
_EARLIEST_SECONDS = 366 * 86_400
_MIXER = np.int64(0x5851F42D4C957F2D)

SHOPPER = Coalesce("user", -F("visitor"), output_field=BigIntegerField())
# The stored polarity of a review with no text only repeats its stars.
POLARITY = Case(When(~Q(title="", text=""), then="polarity"), output_field=FloatField())
NO_NUMBER = Func(template="CAST(NULL AS double precision)", output_field=FloatField())
REVIEW = Value(int(Act.REVIEW))


class Milliseconds(Func):
    """Since 1970, or 0 for no time. Python takes far longer to read a date than the database."""

    template = "COALESCE(CAST(date_part('epoch', %(expressions)s) * 1000 AS bigint), 0)"
    output_field = BigIntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        days = "julianday(%(expressions)s) - 2440587.5"
        template = f"COALESCE(CAST(({days}) * 86400000 + 0.5 AS integer), 0)"
        return self.as_sql(compiler, connection, template=template, **extra)


def heeded_reviews() -> QuerySet[Review]:
    """Those of known shoppers, written since they last cleared their history."""
    cleared = F("user__history_cleared")
    return (
        Review.objects.published()
        .filter(Q(user__history_cleared=None) | Q(time__gt=cleared), user__isnull=False)
        .exclude(listing=None, rating=None)
    )


def as_steps(rows: Array) -> Array:
    """`rows` have `milliseconds`, and may have any field of a STEP. Baskets are left at 0."""
    steps = np.zeros(len(rows), STEP)
    steps["stars"] = steps["polarity"] = np.nan
    for name in set(rows.dtype.names or ()).intersection(STEP.names or ()):
        steps[name] = rows[name]
    steps["time"] = rows["milliseconds"] / 1000
    if "polarity" in (rows.dtype.names or ()):  # stored as the mean of the text's and the stars'
        both = 2 * rows["polarity"] - (rows["stars"] - 3) / 2
        steps["polarity"] = np.where(np.isnan(both), rows["polarity"], both).clip(-1, 1)
    return steps


def basket_keys(steps: Array, orders: Sequence[str] | Array) -> Ints:
    """Equal for one shopper's purchases in one order, and 0 for any other step."""
    keys = np.fromiter(map(hash, orders), np.int64, len(orders))
    in_order = (keys != 0) & (steps["act"] == int(Act.PURCHASE))
    return np.asarray((keys ^ steps["shopper"] * _MIXER) * in_order)


def numbered(keys: Ints) -> Ints:
    """From 1, in the order in which they first come. 0 stays 0."""
    numbers, at = np.zeros(len(keys), np.int32), np.flatnonzero(keys)
    if len(at):
        _, first, inverse = np.unique(keys[at], return_index=True, return_inverse=True)
        numbers[at] = first.argsort().argsort()[inverse] + 1
    return numbers


def make_plausible(times: Array) -> None:
    """Of ascending times: an unknown one counts as the oldest, and one to come as now."""
    if len(times):
        unknown, now = np.searchsorted(times, _EARLIEST_SECONDS), time.time()
        times[:unknown] = times[unknown] if unknown < len(times) else 0
        if times[-1] > now:
            np.minimum(times, now, out=times)
