"""The rules of every list of suggestions. docs/models/lists.md explains them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, is_among, look_up, scaled_to_one
from recommend.hybrid import WEIGHTS, Entry, Parts, Ranking, hybrid_scores, rank
from recommend.ranker.recommender import Recommender
from recommend.reasons import Reason, Why
from recommend.rules.arranging import RULES, Arrangement, Candidates, arranged
from recommend.rules.copies import prints_of
from recommend.rules.lottery import winners
from recommend.rules.newcomers import Newcomers, newcomers_in
from recommend.rules.stockists import deliver, stockists_of
from recommend.weights.live import suggestion_weights
from search.live import Snapshot
from search.neighbours import Scores
from shops.delivery.coverage import Coverage


class Draw(NamedTuple):
    """For a list that reserves places."""

    fits: Floats  # of each candidate; with 0, it takes no part
    seed: int


class Suggestions(NamedTuple):
    candidates: Scores
    reasons: Callable[[Ints], list[Reason]]
    draw: Draw | None = None
    is_match: bool = False  # scored as search results are
    fillers: int = 0  # how many of the last candidates are only there to fill the list up


@dataclass(frozen=True)
class Shown:
    """One whole list, of which any window can be asked."""

    showing: "Showing"
    suggestions: Suggestions
    relevance: Scores
    weights: Parts
    arrangement: Arrangement

    def first_ids(self, count: int) -> list[int]:
        return [int(id_) for id_ in self.relevance.ids[self.arrangement.first(count)[0]]]

    def window(self, limit: int, offset: int = 0) -> Ranking:
        order, lifted = self.arrangement.first(offset + limit)
        if not (order := order[offset:]):
            return Ranking([], len(self.arrangement))
        places = np.full(len(self.relevance.ids), len(order))
        places[order] = np.arange(len(order))
        entries = rank(
            self.showing.catalog.shelf,
            self.relevance,
            limit=len(order),
            is_match=self.suggestions.is_match,
            sort_by=-places,
            weights=self.weights,
        ).entries
        reasons = self.suggestions.reasons(self.relevance.ids[order])
        for place, at in enumerate(order):
            if at in lifted or reasons[place].why == Why.DISCOVER:
                reasons[place] = self._newcomer(entries[place].product_id, at) or reasons[place]
        explained = [
            Entry(entry.product_id, entry.score, entry.parts, reason)
            for entry, reason in zip(entries, reasons, strict=True)
        ]
        return Ranking(explained, len(self.arrangement))

    def _newcomer(self, product_id: int, at: int) -> Reason | None:
        if self.suggestions.draw and self.showing.newcomers.are_new(np.array([product_id]))[0]:
            return Reason(Why.NEW)
        return Reason(Why.SMALL_SHOP) if at in self.arrangement.reserved else None


@dataclass(frozen=True)
class Showing:
    """What the rules need to know of the store and of one shopper."""

    catalog: Snapshot
    recommender: Recommender
    coverage: Coverage
    dismissed: Ints

    @cached_property
    def newcomers(self) -> Newcomers:
        return newcomers_in(self.catalog, self.recommender)

    def shown(self, suggestions: Suggestions, without: Sequence[int] | Ints = ()) -> Shown:
        shelf, (ids, values) = self.catalog.shelf, suggestions.candidates
        at = self._allowed(ids, np.asarray(without, np.int64))
        ids = ids[at].astype(np.intp)
        relevance = Scores(ids, scaled_to_one(values[at]))
        weights = WEIGHTS if suggestions.is_match else suggestion_weights()
        stockists = stockists_of(self.catalog.base, shelf)
        candidates = Candidates(
            ids,
            hybrid_scores(shelf, relevance, weights, is_match=suggestions.is_match),
            stockists.cheapest[ids],
            stockists.reach(ids, self.coverage),
            at >= len(values) - suggestions.fillers,
        )
        draw = suggestions.draw
        reserved = self._reserved(candidates, draw.fits[at], draw.seed) if draw else at[:0]
        arrangement = arranged(candidates, reserved, partial(prints_of, self.catalog), RULES)
        return Shown(self, suggestions, relevance, weights, arrangement)

    def _allowed(self, ids: Ints, without: Ints) -> Ints:
        """Their positions. A dismissed product's twins go with it."""
        is_allowed = look_up(self.catalog.shelf.buyable, ids) & ~is_among(ids, without)
        at = np.flatnonzero(is_allowed)
        if len(dismissed := self.dismissed[self.dismissed < len(self.catalog.shelf.rows)]):
            twins = prints_of(self.catalog, np.concatenate([ids[at], dismissed])).twin
            at = at[~is_among(twins[: len(at)], twins[len(at) :])]
        return at

    def _reserved(self, candidates: Candidates, fits: Floats, seed: int) -> Ints:
        """It is the shop on the card that must be small, and deliver: another would not show."""
        ids, shops, shelf = candidates.ids, candidates.shops, self.catalog.shelf
        owners, named = stockists_of(self.catalog.base, shelf).on_cards(ids, shelf.prices)
        is_unseen = self.newcomers.are_new(ids[owners]) | self.newcomers.are_small(named)
        enters = fits > 0
        enters[owners[~(is_unseen & deliver(named, self.coverage))]] = False
        at = np.flatnonzero(enters)
        return at[winners(ids[at], shops[at], fits[at], seed)] if len(at) else at
