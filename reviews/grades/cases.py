"""What there is to learn from: a shop's record on a day, and what its next buyers then said."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats, Ints, Mask
from reviews.grades.features import FEATURES, RATING, Feature, Record

# The days are fixed in the calendar, so the cases and the verdict change monthly, not nightly.
STEP_DAYS = 30
STEPS = 24
HORIZON_DAYS = 60
FEWEST_PAST_BUYERS = 5
FEWEST_NEXT_BUYERS = 3
# In each of the three parts: to fit on, to select on, and to test on.
FEWEST_CASES = 50
FEWEST_SHOPS = 20
_LATER_SHARE = 0.3


@dataclass(frozen=True)
class Cases:
    shops: Ints
    days: Floats
    inputs: Floats
    plain_means: Floats  # of the shop's past stars, not steadied
    stars: Floats  # the mean of the buyers who first reviewed the shop within the horizon

    def __len__(self) -> int:
        return len(self.stars)

    def __getitem__(self, chosen: Mask) -> "Cases":
        return Cases(*(column[chosen] for column in vars(self).values()))

    def split(self) -> tuple["Cases", "Cases"]:
        """Earlier and later. Those whose horizon reaches into the later ones are in neither."""
        if not len(self):
            return self, self
        start = np.quantile(self.days, 1 - _LATER_SHARE, method="lower")
        return self[self.days + HORIZON_DAYS <= start], self[self.days >= start]


def cases_of(record: Record, now: float) -> Cases:
    """The last horizon ends by the newest review."""
    ratings = record.facts[Feature.RATING]
    newest = min(now, ratings.times.max(initial=0))
    last = (newest - HORIZON_DAYS) // STEP_DAYS * STEP_DAYS
    none = np.empty(0)
    found: list[tuple[Array, ...]] = [
        (none.astype(int), none, np.empty((0, len(FEATURES))), none, none)
    ]
    for day in last - STEP_DAYS * np.arange(STEPS)[::-1]:
        stars, buyers = ratings.means(record.size, day, day + HORIZON_DAYS, newcomers=True)
        if (heard := buyers >= FEWEST_NEXT_BUYERS).any():
            past = record.before(day)
            shops = np.flatnonzero(heard & (past.buyers[:, RATING] >= FEWEST_PAST_BUYERS))
            days = np.full(len(shops), day)
            found.append((shops, days, past.inputs[shops], past.own[shops, RATING], stars[shops]))
    return Cases(*map(np.concatenate, zip(*found, strict=True)))
