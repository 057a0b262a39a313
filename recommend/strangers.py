"""The home list of someone of whom nothing is known: what is popular, and the hour's newcomers."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from django.utils import timezone

from core.arrays import Floats, Ints, best_first, is_among, places_in_groups
from recommend.hybrid import merit
from recommend.popular import most_popular, popular_across_departments
from recommend.ranker.recommender import Recommender
from recommend.reasons import Reason, Why
from recommend.rules.arranging import LONGEST, RULES, shortlist
from recommend.rules.latest import Latest
from recommend.rules.lottery import winners
from recommend.rules.showing import Draw, Showing, Shown, Suggestions
from recommend.rules.stockists import stockists_of
from recommend.weights.live import suggestion_weights
from search.base import Base
from search.neighbours import Scores
from search.shelf import Shelf

_OF_EACH_SHOP = 10
# What a shop's best is worth if it is not among its department's: less than any that is.
_ALSO_RAN = 1e-9
# In a large catalog, this many of the latest uploads need not wait for the settled shelf.
_LATEST = 200

_shown: Latest[Shown] = Latest()
_winners: Latest[Ints] = Latest()


def shown_to_a_stranger(
    showing: Showing, without: Ints, kept: Callable[[Ints], Floats | float]
) -> Shown:
    """The draw is held each hour, as all strangers see the same.

    `kept` is the share of their scores that products keep, despite those that were disliked.
    """
    hour = int(timezone.now().timestamp() // 3600)

    if len(without):
        found = _suggestions(showing, hour)
        ids, interest = found.candidates
        return showing.shown(found._replace(candidates=Scores(ids, interest * kept(ids))), without)
    key = showing.catalog.shelf, showing.recommender, showing.coverage, suggestion_weights(), hour
    return _shown.get(key, lambda: showing.shown(_suggestions(showing, hour)))


@lru_cache(maxsize=1)
def popular_across_shops(recommender: Recommender, base: Base, shelf: Shelf) -> Scores:
    """The start of the departments' mix, best first, with room kept for other shops."""
    shops = stockists_of(base, shelf).cheapest
    ids, interest = popular_across_departments(recommender, shelf)
    everything = most_popular(recommender, shelf)
    bests = everything[places_in_groups(shops[everything]) < _OF_EACH_SHOP]
    bests = bests[~is_among(bests, ids)][:LONGEST]
    order = best_first(interest + merit(shelf)[ids], len(ids))
    ids = np.append(ids[order], bests)
    interest = np.append(interest[order], np.full(len(bests), _ALSO_RAN))
    at = shortlist(shops[ids], RULES, ids[:0])
    return Scores(ids[at], interest[at])


def plain_reasons(recommender: Recommender, ids: Ints) -> list[Reason]:
    return [Reason(Why.POPULAR if it_is else Why.DISCOVER) for it_is in recommender.is_popular(ids)]


def _suggestions(showing: Showing, hour: int) -> Suggestions:
    base, shelf, recommender = showing.catalog.base, showing.catalog.shelf, showing.recommender
    ids, interest = popular_across_shops(recommender, base, shelf.settled)
    key = shelf.settled, recommender, hour
    latest = np.arange(max(len(shelf.settled.rows), len(shelf.rows) - _LATEST), len(shelf.rows))
    entered = np.append(_winners.get(key, lambda: _drawn(showing, hour)), latest)
    others = entered[~is_among(entered, ids)]
    ids, interest = np.append(ids, others), np.append(interest, np.zeros(len(others)))
    draw = Draw(is_among(ids, entered).astype(float), hour)
    return Suggestions(Scores(ids, interest), partial(plain_reasons, recommender), draw)


def _drawn(showing: Showing, hour: int) -> Ints:
    """Of the whole catalog. All fit a stranger equally."""
    shelf, newcomers = showing.catalog.shelf.settled, showing.newcomers
    ids = np.flatnonzero(shelf.buyable)
    shops = stockists_of(showing.catalog.base, shelf).cheapest[ids]
    at = np.flatnonzero(newcomers.are_new(ids) | newcomers.are_small(shops))
    return ids[at[winners(ids[at], shops[at], np.ones(len(at)), hour)]]
