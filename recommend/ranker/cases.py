"""Held-out cases: a history as it once was, and the product that came next."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Ints, Mask
from recommend.ranker.interests import bounds_of, in_order_chosen, interests_of
from recommend.ranker.recommender import Recommender
from recommend.ranker.shoppers import Shoppers, key_bits
from recommend.ranker.tables import Goods
from search.neighbours import spans

_AT_A_TIME = 48
_KEYS_AT_A_TIME = 2**22
_SHOPPERS_PER_CASE = 5  # are looked at, as many have met only one product
# Of a history, as many as a page reads.
_LONGEST = 300


@dataclass(frozen=True)
class Cases:
    interests: Array
    ends: Ints  # of each case's history among them
    lengths: Ints
    targets: Array  # an interest each
    is_returning: Mask  # the target was chosen on a later visit than any that the tables know
    is_after_cut: bool

    def __len__(self) -> int:
        return len(self.targets)

    def only(self, at: Ints | slice) -> "Cases":
        columns = self.ends[at], self.lengths[at], self.targets[at], self.is_returning[at]
        return Cases(self.interests, *columns, self.is_after_cut)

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


def last_choices(steps: Array, most: int) -> tuple[Array, Cases]:
    """Some shoppers' newest product, and all the steps but theirs from that one on."""
    shoppers = _sample(np.unique(steps["shopper"]), _SHOPPERS_PER_CASE * most)
    targets = _sample(_chosen(_interests(steps, shoppers), place=-1, fewest=2), most)
    earlier = steps[_is_before(steps, targets)]
    return earlier, _cases(earlier, targets, is_after_cut=False)


def cases_after(steps: Array, cut: int, returning: int, clicking: int) -> list[Cases]:
    """At most so many of two kinds.

    The first new product after the cut, of a shopper who was known before it. And anyone's second
    new product after it, with the first in their history, but in no table yet.
    """
    interests = _interests(steps, np.unique(steps["shopper"][cut:]))
    is_later = interests["first_step"] >= cut
    later = interests[is_later]
    known = later[np.isin(later["shopper"], interests["shopper"][~is_later])]
    firsts = _sample(_chosen(known, place=0), returning)
    seconds = _sample(_chosen(later, place=1, fewest=2), clicking)
    own = steps[np.isin(steps["shopper"], seconds["shopper"]) & _is_before(steps, seconds)]
    return [_cases(steps[:cut], firsts, is_returning=True), _cases(own, seconds)]


def _interests(steps: Array, shoppers: Ints) -> Array:
    at = np.flatnonzero(np.isin(steps["shopper"], shoppers))
    interests = interests_of(steps[at])
    interests["first_step"] = at[interests["first_step"]]
    return interests


def _chosen(interests: Array, *, place: int, fewest: int = 1) -> Array:
    """For each shopper with enough products, the one at this place in the order first met."""
    at = in_order_chosen(interests)
    bounds = bounds_of(interests["shopper"][at])
    places = (bounds[1:] if place < 0 else bounds[:-1]) + place
    return np.asarray(interests[at[places[np.diff(bounds) >= fewest]]])


def _sample(rows: Array, most: int) -> Array:
    return rows[np.sort(np.random.default_rng(0).permutation(len(rows))[:most])]


def _is_before(steps: Array, targets: Array) -> Mask:
    """Whether a step comes before its shopper's target, if they have one."""
    if not len(targets):
        return np.ones(len(steps), bool)
    at = targets["shopper"].searchsorted(steps["shopper"]).clip(max=len(targets) - 1)
    has_none = targets["shopper"][at] != steps["shopper"]
    return np.asarray(has_none | (np.arange(len(steps)) < targets["first_step"][at]))


def _cases(
    steps: Array, targets: Array, *, is_returning: bool = False, is_after_cut: bool = True
) -> Cases:
    """In a random order, so that any part of them is a fair sample."""
    interests = _interests(steps, targets["shopper"])
    starts, ends = (
        interests["shopper"].searchsorted(targets["shopper"], side) for side in ("left", "right")
    )
    lengths = np.minimum(ends - starts, _LONGEST)
    cases = Cases(
        interests, ends, lengths, targets, np.full(len(targets), is_returning), is_after_cut
    )
    return cases.only(np.random.default_rng(0).permutation(len(cases)))
