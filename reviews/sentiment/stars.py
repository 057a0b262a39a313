"""What stars alone say. Light enough for web processes."""

from bisect import bisect
from typing import NamedTuple

# Below the first is negative, and from the second on positive.
CLASS_BOUNDS = (2.5, 3.5)


class Label(NamedTuple):
    sentiment: int | None
    polarity: float | None


def label_by_stars(rating: float | None) -> Label:
    if rating is None:
        return Label(None, None)
    return Label(bisect(CLASS_BOUNDS, rating), round((rating - 3) / 2, 2))
