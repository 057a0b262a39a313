"""What to show when nothing is known of the shopper. The same for all, so it is cached."""

from functools import lru_cache

import numpy as np

from core.arrays import Floats, Ints, look_up, places_of, scaled_to_one
from recommend.hybrid import merit
from recommend.ranker.recommender import Recommender
from search.neighbours import Scores
from search.shelf import Shelf

_ROOM = 4096
_PER_DEPARTMENT = 200
# Each product counts this much less than the one before it in its department.
_REPEAT_DISCOUNT = 0.93
# What a large department's first product gets with no recorded interest at all.
_DEPARTMENT_SHARE = 0.6


@lru_cache(maxsize=1)
def most_popular(recommender: Recommender, shelf: Shelf) -> Ints:
    """All that can be bought. Price and reviews decide among equally popular products."""
    ids = np.flatnonzero(shelf.buyable)
    # One key, as it sorts far quicker than two. The bits of a positive float order as it does.
    interest = popularity(recommender, len(shelf.rows))[ids].view(np.uint32).astype(np.int64)
    keys = interest << 32 | merit(shelf)[ids].view(np.uint32)
    return ids[np.argsort(-keys, kind="stable")]


def popularity(recommender: Recommender, size: int) -> Floats:
    """By product id, a stranger's taste. It has room to spare, so that new products keep it."""
    return _popularity(recommender, size + -size % _ROOM)


@lru_cache(maxsize=1)
def _popularity(recommender: Recommender, size: int) -> Floats:
    return softened(_interest(recommender, np.arange(size))).astype(np.float32)


def softened(interest: Floats) -> Floats:
    """From 0 to 1. The root keeps one runaway favourite from flattening the rest of a list."""
    return np.sqrt(scaled_to_one(interest))


@lru_cache(maxsize=1)
def popular_across_departments(recommender: Recommender, shelf: Shelf) -> Scores:
    """Without the mix, the one department that has a history would fill the page."""
    ids = most_popular(recommender, shelf)
    departments = shelf.departments[ids]
    order = np.argsort(departments, kind="stable")
    ids, departments = ids[order], departments[order]
    places = places_of(departments)
    sizes = scaled_to_one(np.log(np.bincount(departments)[departments]))
    interest = scaled_to_one(popularity(recommender, len(shelf.rows))[ids] ** 2)
    floor = _DEPARTMENT_SHARE * sizes
    keep = np.flatnonzero(places < _PER_DEPARTMENT)
    scores = np.maximum(interest, floor)[keep] * _REPEAT_DISCOUNT ** places[keep]
    return Scores(ids[keep], scores)


def _interest(recommender: Recommender, ids: Ints) -> Floats:
    return np.asarray(np.log1p(look_up(recommender.trend, ids)))
