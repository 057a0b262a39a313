"""What became of each order: how soon it was sent, and whether it was late or cancelled."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from reviews.grades.features import Feature

_DAY_SECONDS = 24 * 3600
_SLOWEST_DISPATCH_DAYS = 30


class Parcel(NamedTuple):
    """One shop's part of an order. Times are in days since 1970, or None if not reached."""

    confirmed: float
    promised: float | None  # when it turns late; None if the shop stated no delivery time
    shipped: float | None
    arrived: float | None  # delivered, or ready to collect
    closed: float | None  # cancelled or refused
    failed: float | None  # when the shop cancelled or lost it, or any of its units


def in_days(time: datetime) -> float:
    return time.timestamp() / _DAY_SECONDS


def outcomes(parcel: Parcel) -> Iterator[tuple[Feature, float, float]]:
    """Each with the time at which it became known, which may lie ahead, and its value."""
    confirmed, promised, shipped, arrived, closed, failed = parcel
    if shipped is not None:
        yield (
            Feature.DISPATCH_DAYS,
            shipped,
            min(max(shipped - confirmed, 0), _SLOWEST_DISPATCH_DAYS),
        )
    if promised is not None:
        if arrived is not None and arrived <= promised:
            yield Feature.LATE, arrived, 0
        elif closed is None or closed > promised:
            yield Feature.LATE, promised, 1
    if failed is not None:
        yield Feature.CANCELLED, failed, 1
    elif arrived is not None:
        yield Feature.CANCELLED, arrived, 0
