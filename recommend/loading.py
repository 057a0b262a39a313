"""Reads everything that shoppers did, for training."""

from typing import Any

import numpy as np
from django.db.models import BigIntegerField, F, QuerySet
from django.db.models.functions import Coalesce

from activity.models import Event
from core.arrays import Array
from recommend.steps import STEP, Act, Behaviour
from reviews.models import Review


def load_behaviour() -> Behaviour:
    reviews = Review.objects.exclude(user=None)
    reviewed = _reviews(reviews.exclude(listing=None), "listing__product")
    shops = _reviews(reviews.filter(listing=None).exclude(rating=None), "shop")
    return Behaviour(_in_time_order(_events(), reviewed), _in_time_order(shops))


def _events() -> Array:
    shopper = Coalesce("user", -F("visitor"), output_field=BigIntegerField())
    events = Event.objects.annotate(shopper=shopper).order_by("id")
    rows = events.values_list("shopper", "listing__product", "time", "kind", "order").iterator()
    baskets: dict[tuple[int, str], int] = {}
    steps = (
        (
            *(shopper, item, time.timestamp(), kind, np.nan, np.nan),
            baskets.setdefault((shopper, order), len(baskets) + 1) if order else 0,
        )
        for shopper, item, time, kind, order in rows
    )
    return np.fromiter(steps, STEP)


def _reviews(reviews: QuerySet[Any], item: str) -> Array:
    rows = reviews.order_by("id").values_list("user", item, "time", "rating", "polarity").iterator()
    steps = (
        (user, item, time.timestamp() if time else np.nan, Act.REVIEW, stars, polarity, 0)
        for user, item, time, stars, polarity in rows
    )
    return np.fromiter(steps, STEP)


def _in_time_order(*parts: Array) -> Array:
    """A step with no time counts as among the oldest."""
    steps = np.concatenate(parts)
    untimed = np.isnan(steps["time"])
    steps["time"][untimed] = 0 if untimed.all() else steps["time"][~untimed].min()
    return steps[np.argsort(steps["time"], kind="stable")]
