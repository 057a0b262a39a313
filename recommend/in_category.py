"""A shopper's suggestions within one category."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from catalog.categories import Branch
from core.arrays import Ints, Mask, look_up
from recommend.hybrid import Ranking
from recommend.lists import Lists
from recommend.live import recommender_for
from recommend.popular import most_popular, softened
from recommend.ranker.recommender import Recommender
from recommend.rules.lottery import seed_for_today
from recommend.rules.showing import Draw, Suggestions
from recommend.strangers import plain_reasons
from search.neighbours import NO_SCORES, Scores
from search.shelf import Shelf

_POPULAR = 200
_NEWEST = 50
# In a large catalog, this many of the latest uploads need not wait for the settled shelf.
_UNSETTLED = 2000
# The shopper chose the category, so all of it fits a little in the draw for reserved places.
_LEAST_FIT = 0.01


def is_in(category: Branch, shelf: Shelf, ids: Ints) -> Mask:
    return np.isin(look_up(shelf.categories, ids), list(category.ids()))


def for_you_in(lists: Lists, category: Branch, *, limit: int, offset: int = 0) -> Ranking:
    """Where the history leads in the category, and what is popular or new there."""
    shelf, taste, recommender = lists.shelf, lists.taste, recommender_for(lists.catalog)
    own = lists.own_suggestions()
    leads = _leads(own) if own else NO_SCORES
    unsettled = np.arange(len(shelf.settled.rows), len(shelf.rows))[-_UNSETTLED:]
    pools = [
        leads.ids,
        _standing_in(recommender, shelf.settled)(category),
        unsettled[is_in(category, shelf, unsettled)][-_NEWEST:],
    ]
    ids = np.unique(np.concatenate(pools))
    ids = ids[is_in(category, shelf, ids) & ~np.isin(ids, lists.history.seen)]
    fits = leads.at(ids)
    interest = taste.of(ids) if len(taste.leads.ids) else look_up(recommender.trend, ids)
    found = Scores(ids, np.maximum(softened(interest), fits))
    draw = Draw(fits.clip(min=_LEAST_FIT), seed_for_today(category.id))
    reasons = own.reasons if own else partial(plain_reasons, recommender)
    return lists.shown(found, reasons, limit=limit, offset=offset, draw=draw)


def _leads(own: Suggestions) -> Scores:
    """Less the fillers, by ascending id."""
    ids, relevance = own.candidates
    order = ids[: len(ids) - own.fillers].argsort()
    return Scores(ids[order], relevance[order])


@lru_cache(maxsize=1)
def _standing_in(recommender: Recommender, shelf: Shelf) -> Callable[[Branch], Ints]:
    """Each category's most popular and newest are found once, and forgotten with the shelf."""

    @lru_cache(maxsize=2000)
    def standing(category: Branch) -> Ints:
        ids = most_popular(recommender, shelf)
        ids = ids[is_in(category, shelf, ids)]
        return np.union1d(ids[:_POPULAR], np.sort(ids)[-_NEWEST:])

    return standing
