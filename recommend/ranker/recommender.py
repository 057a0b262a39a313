"""Scores products from a shopper's live history, through item-to-item tables."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats, Ints, look_up
from recommend.ranker.settings import RecommendSettings
from recommend.stars.model import NO_RATINGS, RatingModel
from recommend.steps import History
from search.neighbours import NO_ROWS, NO_SCORES, Scores, SparseRows, total

# How much each kind of event says about taste: view, cart, purchase.
STRENGTHS = np.array([0.4, 0.7, 1.0, 0.3, 0, 0, 1])
PRODUCTS_HEEDED = 40
_FIRST_HOPS = 60


def rating_strength(stars: Floats) -> Floats:
    """Someone who gave two stars or fewer is not after more of the same."""
    return np.where(np.isnan(stars), 1.0, np.clip((stars - 2) / 2, 0, 1))


def _interests(history: History) -> Scores:
    strengths: dict[int, float] = {}
    for item, act in history.steps[["item", "act"]][::-1].tolist():
        strengths[item] = max(STRENGTHS[act], strengths.get(item, 0))
    rated = history.ratings
    strengths.update(zip(rated.ids.tolist(), rating_strength(rated.values).tolist(), strict=True))
    return Scores(np.fromiter(strengths, np.int64), np.fromiter(strengths.values(), np.float64))


@dataclass(frozen=True, eq=False)
class Recommender:
    settings: RecommendSettings
    follows: SparseRows  # what shoppers went on to
    together: SparseRows  # item-based KNN: the cosine between products' shoppers
    trend: Floats  # recent interest, by product id
    baskets: SparseRows  # bought in the same order
    ratings: RatingModel

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], settings: RecommendSettings) -> "Recommender":
        return cls(
            settings,
            SparseRows.stored(arrays, "follows"),
            SparseRows.stored(arrays, "together"),
            arrays["trend"],
            SparseRows.stored(arrays, "baskets"),
            RatingModel.stored(arrays, "products"),
        )

    def arrays(self) -> dict[str, Array]:
        return {
            **self.follows.arrays("follows"),
            **self.together.arrays("together"),
            "trend": self.trend,
            **self.baskets.arrays("baskets"),
            **self.ratings.arrays("products"),
        }

    def leads(self, history: History, similar: SparseRows) -> Scores:
        """The products that this history leads to. `similar` is the content model's table."""
        ids, strengths = _interests(history)
        ids, strengths = ids[:PRODUCTS_HEEDED], strengths[:PRODUCTS_HEEDED]
        if not len(ids):
            return NO_SCORES
        settings = self.settings
        recent = Scores(ids, strengths * settings.history_decay ** np.arange(len(ids)))
        follows, text = self.follows.spread(recent), similar.spread(recent)
        # Second hops reach products that too few shoppers have linked directly.
        by_text = self.follows.spread(_shares(text).times(recent.values.sum()))
        by_follows = self.follows.spread(follows.best(_FIRST_HOPS), as_shares=True)
        leads = total(
            [
                follows,
                text.times(settings.text_weight),
                self.together.spread(Scores(ids, strengths)).times(settings.together_weight),
                by_text.times(settings.text_then_follows_weight),
                by_follows.times(settings.follows_then_follows_weight),
            ]
        )
        return Scores(leads.ids[leads.values > 0], leads.values[leads.values > 0])

    def scores(self, history: History, leads: Scores, ids: Ints) -> Floats:
        settings = self.settings
        interest = leads.at(ids) + settings.trend_weight * np.log1p(look_up(self.trend, ids))
        _, lift = self.ratings.usual_and_lift(history.ratings, ids)
        return np.asarray(interest * np.exp(settings.stars_weight * lift))


def untrained(trend: Floats) -> Recommender:
    return Recommender(RecommendSettings(), NO_ROWS, NO_ROWS, trend, NO_ROWS, NO_RATINGS)


def _shares(scores: Scores) -> Scores:
    ids, values = scores.best(_FIRST_HOPS)
    return Scores(ids, values**2 / max(float(values @ values), 1e-12))
