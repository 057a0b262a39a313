"""A shop's record as it stood on any day. Times are in days since 1970."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from core.arrays import Array, Floats, Ints

# Each figure is drawn towards the store's, as if this many typical buyers had come too.
PRIOR_BUYERS = 5
SHELF_DAYS = 28


class Feature(StrEnum):
    RATING = "rating"
    RECENT_RATING = "recent_rating"
    PRODUCT_RATING = "product_rating"
    QUALITY_REMARKS = "quality_remarks"
    SENTIMENT = "sentiment"
    LATE = "late"
    DISPATCH_DAYS = "dispatch_days"
    CANCELLED = "cancelled"
    PRICE_TO_RIVALS = "price_to_rivals"
    PRICE_TO_LIST = "price_to_list"
    DISCOUNTED = "discounted"
    STOCK_AGE = "stock_age"


class Rule(NamedTuple):
    direction: int  # 1 if more is better. No model may reward the opposite
    days: float = np.inf  # how far back it looks
    prior: int = PRIOR_BUYERS


RULES = {
    Feature.RATING: Rule(1),
    Feature.RECENT_RATING: Rule(1, 90),
    Feature.PRODUCT_RATING: Rule(1),
    Feature.QUALITY_REMARKS: Rule(1),
    Feature.SENTIMENT: Rule(1),
    Feature.LATE: Rule(-1, 180),
    Feature.DISPATCH_DAYS: Rule(-1, 180),
    Feature.CANCELLED: Rule(-1, 180),
    Feature.PRICE_TO_RIVALS: Rule(-1, SHELF_DAYS, prior=0),
    Feature.PRICE_TO_LIST: Rule(-1, SHELF_DAYS, prior=0),
    Feature.DISCOUNTED: Rule(1, SHELF_DAYS, prior=0),
    Feature.STOCK_AGE: Rule(-1, SHELF_DAYS, prior=0),
}
# The order of every table's columns.
FEATURES = tuple(Feature)
RATING = FEATURES.index(Feature.RATING)
_RECENT = FEATURES.index(Feature.RECENT_RATING)
DIRECTIONS = np.array([RULES[each].direction for each in FEATURES])


class Facts:
    """Values about shops, each from one buyer, and each dated by when it became known."""

    def __init__(self, rows: Array) -> None:
        """Rows of shop, buyer, time and value. One without a value says nothing."""
        rows = np.asarray(rows, float).reshape(-1, 4)
        rows = rows[~np.isnan(rows[:, 3])]
        shops, buyers, self.times, self._values = rows[np.argsort(rows[:, 2], kind="stable")].T
        _, first, self._pairs = np.unique(
            shops.astype(np.int64) << 32 | buyers.astype(np.int64),
            return_index=True,
            return_inverse=True,
        )
        self._shop_of_pair = shops[first].astype(int)
        self._start_of_pair = self.times[first]

    def means(
        self, size: int, since: float, until: float, *, newcomers: bool = False
    ) -> tuple[Floats, Ints]:
        """By shop: the mean of its buyers' own means, so that each counts once, and their number.

        `newcomers` leaves out the buyers who were heard from before `since`.
        """
        span = slice(*self.times.searchsorted([since, until]))
        pairs, length = self._pairs[span], len(self._shop_of_pair)
        counts = np.bincount(pairs, minlength=length)
        sums = np.bincount(pairs, self._values[span], minlength=length)
        heard = (counts > 0) & (self._start_of_pair >= since if newcomers else True)
        shops = self._shop_of_pair[heard]
        buyers = np.bincount(shops, minlength=size)
        totals = np.bincount(shops, sums[heard] / counts[heard], minlength=size)
        return np.where(buyers > 0, totals / buyers.clip(min=1), np.nan), buyers


@dataclass(frozen=True)
class Standing:
    """A row for each shop id and a column for each feature. NaN stands for unknown."""

    own: Floats
    buyers: Ints
    typical: Floats  # one row

    @property
    def gaps(self) -> Floats:
        """How far each shop is from the typical one, allowing for how little is known of it."""
        priors = np.array([RULES[each].prior for each in FEATURES])
        trust = self.buyers / (self.buyers + priors).clip(min=1)
        gaps: Floats = np.nan_to_num(trust * (self.own - self.typical))
        # Older stars stand in for recent ones, so a shop cannot sit out a bad record.
        gaps[:, _RECENT] += (1 - trust[:, _RECENT]) * gaps[:, RATING]
        return gaps

    @property
    def inputs(self) -> Floats:
        """For the models. The rating is in stars, so its column is the shop's steadied mean."""
        inputs = self.gaps
        inputs[:, RATING] += self.typical[RATING]
        return inputs


@dataclass(frozen=True)
class Record:
    size: int  # above the highest shop id
    facts: Mapping[Feature, Facts]

    def before(self, time: float) -> Standing:
        own = np.full((self.size, len(FEATURES)), np.nan)
        buyers = np.zeros(own.shape, int)
        typical = np.full(len(FEATURES), np.nan)
        for feature, facts in self.facts.items():
            at, rule = FEATURES.index(feature), RULES[feature]
            own[:, at], buyers[:, at] = facts.means(self.size, time - rule.days, time)
            if (known := buyers[:, at] > 0).any():
                # No shop weighs more than one, so the largest does not set what is typical.
                weights = buyers[known, at] / (buyers[known, at] + rule.prior)
                typical[at] = np.average(own[known, at], weights=weights)
        return Standing(own, buyers, typical)
