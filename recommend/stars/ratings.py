"""The ratings among shoppers' steps."""

from typing import NamedTuple

import numpy as np

from core.arrays import Array, Floats, Ints, changes

# Pairs grow with the square of a shopper's ratings.
_MOST_PER_SHOPPER = 200


class Ratings(NamedTuple):
    """By ascending shopper, and each one's oldest first."""

    shoppers: Ints
    items: Ints
    stars: Floats

    def at(self, places: Array) -> "Ratings":
        return Ratings(self.shoppers[places], self.items[places], self.stars[places])


def latest_ratings(steps: Array) -> Ratings:
    """A later rating of an item replaces the same shopper's earlier one."""
    rated = ~np.isnan(steps["stars"])
    ratings = Ratings(steps["shopper"][rated], steps["item"][rated], steps["stars"][rated])
    if not len(ratings.stars):
        return ratings
    ratings = ratings.at(np.argsort(ratings.shoppers, kind="stable"))
    pairs = numbered(ratings.shoppers) << 32 | ratings.items
    _, from_the_end = np.unique(pairs[::-1], return_index=True)
    ratings = ratings.at(np.sort(len(pairs) - 1 - from_the_end))
    ends = ratings.shoppers.searchsorted(ratings.shoppers, "right")
    return ratings.at(ends - np.arange(len(ends)) <= _MOST_PER_SHOPPER)


def numbered(ascending: Ints) -> Ints:
    """0 for the first value, 1 for the next that differs, and so on."""
    return np.asarray(changes(ascending).cumsum(dtype=np.int64) - 1)
