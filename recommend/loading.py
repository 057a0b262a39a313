"""Reads everything that shoppers did, for training."""

from collections.abc import Iterator

import numpy as np
from django.db import connection
from django.db.models import BigIntegerField, F, Q, QuerySet
from django.db.models.functions import Coalesce

from accounts.models import User
from activity.models import Event, Guest
from catalog.models import Listing
from core.arrays import Array, Ints
from core.compiled import Rows, Statement
from recommend.records import (
    POLARITY,
    REVIEW,
    SHOPPER,
    Milliseconds,
    as_steps,
    basket_keys,
    heeded_reviews,
    make_plausible,
    numbered,
)
from recommend.steps import NO_STEPS, STEP, Behaviour
from reviews.models import Review

_ROWS_AT_A_TIME = 2000
_COMMON = [("shopper", "i8"), ("item", "i4"), ("milliseconds", "i8"), ("act", "i1")]
_EVENT = np.dtype([*_COMMON, ("order", "O")])
_REVIEW = np.dtype([*_COMMON, ("stars", "f4"), ("polarity", "f4")])


def load_behaviour() -> Behaviour:
    """Less the shoppers who have turned personalisation off."""
    # Until they are ordered, items are listings, or minus a shop's id.
    steps = _events_and_reviews()
    is_heeded = ~np.isin(steps["shopper"], _turned_off())
    of_shops = steps["item"] < 0
    shop_steps = _in_time_order(steps, is_heeded & of_shops)
    shop_steps["item"] *= -1
    steps["item"] = _products_by_listing()[steps["item"].clip(min=0)]
    return Behaviour(_in_time_order(steps, is_heeded & (steps["item"] > 0)), shop_steps)


def verified_shop_steps() -> Array:
    verified = heeded_reviews().filter(listing=None, is_verified=True)
    steps = np.concatenate([NO_STEPS, *_review_steps(verified)])
    steps["item"] *= -1
    return _in_time_order(steps, ~np.isin(steps["shopper"], _turned_off()))


def _review_steps(reviews: QuerySet[Review]) -> Iterator[Array]:
    item = Coalesce("listing", -F("shop"), output_field=BigIntegerField())
    rows = reviews.values_list("user", item, Milliseconds("time"), REVIEW, "rating", POLARITY)
    return map(as_steps, _pieces(rows.order_by("id"), _REVIEW))


def _events_and_reviews() -> Array:
    events = Event.every_kind.filter(Q(user__isnull=False) | Q(visitor__isnull=False))
    events_rows = events.values_list(SHOPPER, "listing", Milliseconds("time"), "kind", "order")
    # These grow in place, where a list of pieces would be held twice as it is joined.
    packed, keys = bytearray(), bytearray()
    for rows in _pieces(events_rows.order_by("id"), _EVENT):
        steps = as_steps(rows)
        packed += steps.tobytes()
        keys += basket_keys(steps, rows["order"]).tobytes()
    for steps in _review_steps(heeded_reviews()):
        packed += steps.tobytes()
    steps = np.frombuffer(packed, STEP) if packed else NO_STEPS.copy()
    baskets = numbered(np.frombuffer(keys, np.int64))
    steps["basket"][: len(baskets)] = baskets
    return steps


def _pieces(rows: Rows, row: np.dtype[np.void]) -> Iterator[Array]:
    statement = Statement.of(rows)
    with connection.chunked_cursor() as cursor:  # on PostgreSQL, the server's own
        cursor.execute(statement.sql, statement.params)
        while piece := cursor.fetchmany(_ROWS_AT_A_TIME):
            yield np.array(piece, row)


def _turned_off() -> Ints:
    members = User.objects.filter(personalisation=False).values_list("id", flat=True)
    guests = Guest.objects.filter(personalisation=False).values_list("visitor", flat=True)
    return np.array([*members, *(-visitor for visitor in guests)], np.int64)


def _products_by_listing() -> Ints:
    """0 for a listing that has none yet."""
    rows = Listing.objects.values_list("id", Coalesce("product", 0, output_field=BigIntegerField()))
    pair = np.dtype([("listing", "i4"), ("product", "i4")])
    pairs = np.concatenate([np.zeros(1, pair), *_pieces(rows, pair)])
    products = np.zeros(pairs["listing"].max() + 1, np.int32)
    products[pairs["listing"]] = pairs["product"]
    return products


def _in_time_order(steps: Array, wanted: Array) -> Array:
    at = np.flatnonzero(wanted)
    at = at[np.argsort(steps["time"][at], kind="stable")]
    ordered = steps.take(at)
    make_plausible(ordered["time"])
    return ordered
