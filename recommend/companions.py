"""The lists beside a product: what is bought with it, and what its customers also liked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Ints, Mask, look_up
from recommend.hybrid import Ranking
from recommend.lists import Lists
from recommend.live import recommender_for
from recommend.reasons import Reason, Why
from runs.live import LiveModel
from runs.registry import Fitted
from search.neighbours import NO_ROWS, Scores, SparseRows
from search.shelf import Shelf

# A product that its raters give less is not called liked, whoever liked it.
_FEWEST_STARS = 3
_PER_STAR = 0.3  # about the share that a predicted star adds to a product's score
_NOTHING = Ranking([], 0)


class Pairings(NamedTuple):
    liked: SparseRows = NO_ROWS  # by product: see likes.py
    category_pairs: SparseRows = NO_ROWS  # by category: see baskets.py


def _stored(fitted: Fitted) -> Pairings:
    """An older version has none."""
    if "liked_starts" not in fitted.arrays:
        return Pairings()
    return Pairings(*(SparseRows.stored(fitted.arrays, name) for name in Pairings._fields))


_live_pairings = LiveModel("recommend", _stored)


def live_pairings() -> Pairings:
    return _live_pairings.get() or Pairings()


def bought_with(lists: Lists, product_id: int, *, limit: int, offset: int = 0) -> Ranking:
    """Only what several shoppers had in one order with it. Nothing else fills the list."""
    found = recommender_for(lists.catalog).baskets.row(product_id)
    return _shown(lists, found, Reason(Why.BOUGHT_TOGETHER, product_id), limit, offset)


def also_liked(
    lists: Lists, product_id: int, *, limit: int, offset: int = 0, without: Sequence[int] = ()
) -> Ranking:
    """What several of its customers liked too, raised by the stars that this shopper may give."""
    ids, cosines = live_pairings().liked.row(product_id)
    if not len(ids):
        return _NOTHING
    recommender = recommender_for(lists.catalog)
    chosen = recommender.together.row(product_id)
    order = chosen.ids.argsort()
    nearness = cosines + Scores(chosen.ids[order], chosen.values[order]).at(ids)
    _, lift = recommender.ratings.usual_and_lift(lists.history.ratings, ids)
    keep = may_be_called_liked(lists.shelf, ids)
    found = Scores(ids[keep], (nearness * np.exp(_PER_STAR * lift))[keep])
    return _shown(lists, found, Reason(Why.ALSO_LIKED, product_id), limit, offset, without)


def may_be_called_liked(shelf: Shelf, ids: Ints) -> Mask:
    rows = look_up(shelf.rows, ids)
    return np.asarray(rows["rating_sum"] >= _FEWEST_STARS * rows["rating_count"])


def _shown(
    lists: Lists,
    found: Scores,
    reason: Reason,
    limit: int,
    offset: int,
    without: Sequence[int] = (),
) -> Ranking:
    def reasons(ids: Ints) -> list[Reason]:
        return [reason] * len(ids)

    if not len(found.ids):
        return _NOTHING
    without = [reason.product_id, *without]
    return lists.shown(found, reasons, limit=limit, offset=offset, without=without)
