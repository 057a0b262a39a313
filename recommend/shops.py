"""Which shops a shopper should like, from everyone's ratings of shops and their own history."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, Mask, best_first, look_up
from recommend.stars.model import NO_RATINGS, RatingModel
from recommend.steps import GOOD_STARS, Act, History
from runs.live import LiveModel
from runs.registry import Fitted
from search.neighbours import NO_ROWS, Scores, SparseRows, total
from search.shelf import Shelf

FEWEST_STARS = 3  # a shop that is expected to get fewer is not suggested
# Below the highest rating, so that no guess beats a shop that the shopper gave five stars.
_HIGHEST_GUESS = 4.9
# These are in stars.
_FAMILIAR_BONUS = 0.3
_CLEAR_TASTE = 0.1
_RECENT_PRODUCTS = 30
_LEADS_OF_A_KIND = 12


class ShopWhy(StrEnum):
    RATED_BY_YOU = "rated_by_you"
    ALSO_LIKED = "also_liked"  # several shoppers liked both it and a shop that this one likes
    FITS_RATINGS = "fits_ratings"  # the SVD and KNN expect more of it than the crowd gives
    FAMILIAR = "familiar"  # it sells a product that the shopper viewed or bought
    WELL_RATED = "well_rated"
    DISCOVER = "discover"  # none of the above is true of it

    @property
    def is_personal(self) -> bool:
        return self not in (ShopWhy.WELL_RATED, ShopWhy.DISCOVER)


class ShopReason(NamedTuple):
    why: ShopWhy
    shop_id: int = 0


class _Model(NamedTuple):
    ratings: RatingModel = NO_RATINGS
    buyers_ratings: RatingModel = NO_RATINGS
    liked_together: SparseRows = NO_ROWS


def _open(fitted: Fitted) -> _Model:
    if "buyers_mean" not in fitted.arrays:  # a version from an earlier release
        return _Model()
    arrays = fitted.arrays
    ratings = RatingModel.stored(arrays, "shops"), RatingModel.stored(arrays, "buyers")
    return _Model(*ratings, SparseRows.stored(arrays, "liked_shops"))


_live_model = LiveModel("recommend", _open)


class Expectation(NamedTuple):
    """What one shopper should think of some shops."""

    stars: Floats
    own: Floats  # their rating of it, or 0
    taste: Floats  # by how many stars their ratings of other shops set them apart from the crowd

    @property
    def is_personal(self) -> bool:
        return bool(self.own.any() or (np.abs(self.taste) >= _CLEAR_TASTE).any())


def expectation(
    history: History, ids: Ints, crowd: Floats, *, for_offers: bool = False
) -> Expectation:
    """`crowd` are the shops' stars today, which also count new and anonymous ratings.

    Between offers, other people's ratings count only if they are verified.
    """
    rated = history.shop_ratings
    if not len(rated.ids):
        return Expectation(crowd, np.zeros(len(ids)), np.zeros(len(ids)))
    model = _live_model.get() or _Model()
    _, taste = (model.buyers_ratings if for_offers else model.ratings).usual_and_taste(rated, ids)
    own = total([rated]).at(ids)
    return Expectation(np.where(own > 0, own, (crowd + taste).clip(1, _HIGHEST_GUESS)), own, taste)


class ShopTaste:
    """Chooses the shops to suggest to one shopper."""

    def __init__(self, history: History, shelf: Shelf) -> None:
        self._history = history
        self._together = (_live_model.get() or _Model()).liked_together
        rated = history.shop_ratings
        self._liked = rated.ids[rated.values >= GOOD_STARS][::-1][:_LEADS_OF_A_KIND]
        products = history.having(Act.VIEW, Act.PURCHASE)[:_RECENT_PRODUCTS]
        self._products_sold = shelf.shops.counts(np.sort(products))

    def leads(self) -> set[int]:
        """A few shops that may suit this shopper, even if they are not among the best rated."""
        near = self._together.spread(Scores(self._liked, np.ones(len(self._liked))))
        familiar = np.flatnonzero(self._products_sold)
        familiar = familiar[best_first(self._products_sold[familiar], _LEADS_OF_A_KIND)]
        leads = np.concatenate([self._liked, near.best(_LEADS_OF_A_KIND).ids, familiar])
        return set(leads.tolist())

    def choose(self, ids: Ints, crowd: Floats) -> list[tuple[int, ShopReason]]:
        """The ids worth suggesting, the best first. Equal shops keep their order."""
        stars, own, taste = expectation(self._history, ids, crowd)
        is_familiar = look_up(self._products_sold, ids) > 0
        order = np.argsort(-stars - _FAMILIAR_BONUS * is_familiar, kind="stable")
        order = order[(stars >= np.where(own > 0, GOOD_STARS, FEWEST_STARS))[order]]
        order = order[_spaced(own[order] > 0)]
        because = self._liked_with(set(ids.tolist()))

        def reason(at: int, id_: int) -> ShopReason:
            if own[at]:
                return ShopReason(ShopWhy.RATED_BY_YOU)
            if id_ in because and taste[at] > 0:
                return ShopReason(ShopWhy.ALSO_LIKED, because[id_])
            if taste[at] >= _CLEAR_TASTE:
                return ShopReason(ShopWhy.FITS_RATINGS)
            if is_familiar[at]:
                return ShopReason(ShopWhy.FAMILIAR)
            return ShopReason(ShopWhy.WELL_RATED if crowd[at] >= GOOD_STARS else ShopWhy.DISCOVER)

        chosen = zip(order.tolist(), ids[order].tolist(), strict=True)
        return [(id_, reason(at, id_)) for at, id_ in chosen]

    def _liked_with(self, nameable: set[int]) -> dict[int, int]:
        """For each shop, the newest that the shopper likes and that has admirers in common."""
        return {
            other: liked
            for liked in self._liked[::-1].tolist()
            if liked in nameable
            for other in self._together.row(liked).ids.tolist()
        }


def _spaced(is_known: Mask) -> Ints:
    """An order in which shops that the shopper knows take at most every other place."""
    known, new = np.flatnonzero(is_known), np.flatnonzero(~is_known)
    new_before = np.empty(len(is_known))
    new_before[new] = np.arange(len(new)) + 0.5
    new_before[known] = np.maximum(new.searchsorted(known), np.arange(len(known)))
    return np.argsort(new_before, kind="stable")
