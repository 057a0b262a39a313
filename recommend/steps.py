"""What shoppers did, in the one form that training and serving share."""

import time
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np

from core.arrays import Array, Ints
from search.neighbours import Scores

DAY = 86_400
_RECENT_SEARCH = 30 * DAY
# A rating up to the first counts against a product or a shop, and from the second, for it.
LOW_STARS, GOOD_STARS = 2, 4


class Act(IntEnum):
    VIEW = 0
    CART = 1
    PURCHASE = 2
    SEARCH = 3  # the item came first in the shopper's search; they need not have opened it
    DISMISS = 4  # "not interested"
    RETURN = 5
    REVIEW = 6


STEP = np.dtype(
    [
        ("shopper", "i8"),  # a user's id, or minus a guest's number
        ("item", "i4"),  # a product; in ratings of shops, a shop
        ("time", "f8"),  # seconds since 1970
        ("act", "i1"),
        ("stars", "f4"),  # of a review; else NaN
        ("polarity", "f4"),  # of a review's text, from -1 to 1; else NaN
        ("basket", "i4"),  # the same for one order's purchases; 0 if the order is not known
    ]
)
NO_STEPS = np.zeros(0, STEP)


@dataclass(frozen=True, eq=False)
class History:
    """One shopper's past. Both are STEPs, oldest first."""

    steps: Array
    shop_steps: Array
    # If not, it holds only DISMISS steps, which hide their products and must steer nothing.
    is_personalised: bool = True
    read_at: float = field(default_factory=time.time)

    @classmethod
    def of(cls, steps: Array = NO_STEPS) -> "History":
        return cls(steps, NO_STEPS)

    def having(self, *acts: Act) -> Ints:
        """The products of these acts, each once, newest first."""
        items = self.steps["item"][np.isin(self.steps["act"], acts)][::-1]
        return np.fromiter(dict.fromkeys(items.tolist()), np.int64)

    @property
    def is_returning(self) -> bool:
        """They have done nothing for a day."""
        return len(self.steps) > 0 and bool(self.read_at - self.steps["time"][-1] > DAY)

    @cached_property
    def steering(self) -> Array:
        """The steps that may steer a list. A search does so only while it can be called recent."""
        steps = self.steps if self.is_personalised else NO_STEPS
        is_old = steps["time"] < self.read_at - _RECENT_SEARCH
        return steps.compress(~is_old | (steps["act"] != int(Act.SEARCH)))

    @cached_property
    def seen(self) -> Ints:
        """Every product that is not new to the shopper."""
        return np.asarray(self.steps["item"][self.steps["act"] != Act.SEARCH])

    @cached_property
    def ratings(self) -> Scores:
        return _latest_stars(self.steps)

    @cached_property
    def shop_ratings(self) -> Scores:
        return _latest_stars(self.shop_steps)


NO_HISTORY = History.of()


@dataclass(frozen=True, eq=False)
class Behaviour:
    """All shoppers' past. Both are STEPs in time order; equal times keep their stored order."""

    steps: Array
    shop_steps: Array


def cut(steps: Array, share: float = 0.9) -> tuple[Array, Array]:
    """The earlier steps, and the later."""
    at = len(steps) - int(len(steps) * round(1 - share, 6))
    return steps[:at], steps[at:]


def _latest_stars(steps: Array) -> Scores:
    rated = steps[~np.isnan(steps["stars"])]
    latest = dict(zip(rated["item"].tolist(), rated["stars"].tolist(), strict=True))
    return Scores(np.fromiter(latest, np.int64), np.fromiter(latest.values(), np.float64))
