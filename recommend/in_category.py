"""A shopper's suggestions within one category."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from catalog.categories import Branch
from core.arrays import Ints, Mask, look_up
from recommend.hybrid import Ranking
from recommend.lists import Lists
from recommend.live import recommender_for
from recommend.popular import most_popular, softened
from recommend.ranker.recommender import Recommender
from recommend.reasons import Reason
from recommend.strangers import plain_reasons
from search.neighbours import Scores
from search.shelf import Shelf

_POPULAR_CANDIDATES = 200


def is_in(category: Branch, shelf: Shelf, ids: Ints) -> Mask:
    return np.isin(look_up(shelf.categories, ids), list(category.ids()))


def for_you_in(lists: Lists, category: Branch, *, limit: int, offset: int = 0) -> Ranking:
    """Where the history leads in the category, and what is popular there."""
    taste, recommender = lists.taste, recommender_for(lists.catalog)
    ids = np.union1d(taste.leads.ids, _popular_in(recommender, lists.shelf.settled)(category))
    ids = ids[is_in(category, lists.shelf, ids) & ~np.isin(ids, lists.history.seen)]

    def reasons(shown: Ints) -> list[Reason]:
        leads = shown[taste.leads.at(shown) > 0]
        own = dict(zip(leads.tolist(), taste.reasons(leads), strict=True)) if len(leads) else {}
        pairs = zip(shown.tolist(), plain_reasons(recommender, shown), strict=True)
        return [own.get(id_, plain) for id_, plain in pairs]

    interest = taste.of(ids) if len(taste.leads.ids) else look_up(recommender.trend, ids)
    return lists.shown(Scores(ids, softened(interest)), reasons, limit=limit, offset=offset)


@lru_cache(maxsize=1)
def _popular_in(recommender: Recommender, shelf: Shelf) -> Callable[[Branch], Ints]:
    """Each category is worked out once, and forgotten with the shelf."""

    @lru_cache(maxsize=2000)
    def popular(category: Branch) -> Ints:
        ids = most_popular(recommender, shelf)
        return ids[is_in(category, shelf, ids)][:_POPULAR_CANDIDATES].copy()

    return popular
