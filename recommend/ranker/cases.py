"""Held-out cases: a history as it once was, and the product that came next."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Ints, Mask
from recommend.ranker.interests import bounds_of, interests_of
from recommend.ranker.recommender import Recommender
from recommend.ranker.shoppers import Shoppers, key_bits
from recommend.ranker.tables import Goods
from search.neighbours import spans

_AT_A_TIME = 48
_KEYS_AT_A_TIME = 2**22
# Of a history, as many as a page reads.
_LONGEST = 300


@dataclass(frozen=True)
class Cases:
    interests: Array
    ends: Ints  # of each case's history among them
    lengths: Ints
    targets: Array  # an interest each
    is_returning: Mask  # the target was chosen on a later visit than any that the tables know

    def __len__(self) -> int:
        return len(self.targets)

    def only(self, at: Ints | slice) -> "Cases":
        columns = self.ends[at], self.lengths[at], self.targets[at], self.is_returning[at]
        return Cases(self.interests, *columns)

    def in_batches(
        self, recommender: Recommender, goods: Goods
    ) -> Iterator[tuple["Cases", Shoppers]]:
        """Like lengths go together, which leaves little to fill up."""
        size = np.clip(_KEYS_AT_A_TIME >> key_bits(recommender.tables, goods), 1, _AT_A_TIME)
        order = self.lengths.argsort(kind="stable")
        for start in range(0, len(order), size):
            some = self.only(order[start : start + size])
            rows = self.interests[spans(some.ends - some.lengths, some.lengths)]
            yield some, recommender.shoppers(rows, some.lengths, goods)


def last_choices(steps: Array, interests: Array, most: int) -> tuple[Array, Cases]:
    """Some shoppers' newest product, and all the steps but theirs from that one on."""
    targets = _sample(_chosen(interests, place=-1, fewest=2), most)
    earlier = steps[_is_before(steps, targets)]
    return earlier, _cases(earlier, targets, is_returning=False)


def returns_after(steps: Array, interests: Array, cut: int, most: int) -> Cases:
    """The first new products after a cut, of shoppers who were known before it."""
    later = interests[interests["first_step"] >= cut]
    later = later[np.isin(later["shopper"], interests["shopper"][interests["first_step"] < cut])]
    return _cases(steps[:cut], _sample(_chosen(later, place=0), most), is_returning=True)


def clicks_after(steps: Array, interests: Array, cut: int, most: int) -> Cases:
    """The second new products after a cut: the first is in the history, but in no table yet."""
    targets = _sample(_chosen(interests[interests["first_step"] >= cut], place=1, fewest=2), most)
    own = steps[np.isin(steps["shopper"], targets["shopper"]) & _is_before(steps, targets)]
    return _cases(own, targets, is_returning=False)


def _chosen(interests: Array, *, place: int, fewest: int = 1) -> Array:
    """For each shopper with enough products, the one at this place in the order first met."""
    at = np.flatnonzero(
        interests["is_seen"] & (interests["is_bought"] | (interests["strength"] > 0))
    )
    at = at[np.lexsort([interests["first_step"][at], interests["shopper"][at]])]
    bounds = bounds_of(interests["shopper"][at])
    places = (bounds[1:] if place < 0 else bounds[:-1]) + place
    return interests[at[places[np.diff(bounds) >= fewest]]]


def _sample(rows: Array, most: int) -> Array:
    return rows[np.sort(np.random.default_rng(0).permutation(len(rows))[:most])]


def _is_before(steps: Array, targets: Array) -> Mask:
    """Whether a step comes before its shopper's target, if they have one."""
    if not len(targets):
        return np.ones(len(steps), bool)
    at = targets["shopper"].searchsorted(steps["shopper"]).clip(max=len(targets) - 1)
    has_none = targets["shopper"][at] != steps["shopper"]
    return np.asarray(has_none | (np.arange(len(steps)) < targets["first_step"][at]))


def _cases(steps: Array, targets: Array, *, is_returning: bool) -> Cases:
    """In a random order, so that any part of them is a fair sample."""
    interests = interests_of(steps[np.isin(steps["shopper"], targets["shopper"])])
    starts, ends = (
        interests["shopper"].searchsorted(targets["shopper"], side) for side in ("left", "right")
    )
    lengths = np.minimum(ends - starts, _LONGEST)
    cases = Cases(interests, ends, lengths, targets, np.full(len(targets), is_returning))
    return cases.only(np.random.default_rng(0).permutation(len(cases)))
