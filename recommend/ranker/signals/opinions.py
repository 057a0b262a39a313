"""What reviewers thought of a product, and what this shopper is likely to."""

from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Array, Floats
from recommend.ranker.shoppers import Candidates, Shoppers
from recommend.ranker.signals.signal import Signal
from search.neighbours import Scores

if TYPE_CHECKING:
    from recommend.ranker.past import Past

# Added to everyone's opinions, so that a single review moves them only a little.
_PRIOR_OPINIONS, _PRIOR_OPINION = 3, 0.4


class Stars(Signal):
    """The lift that SVD and KNN on ratings predict, over the shopper's usual stars."""

    def fit(self, past: "Past") -> dict[str, Array]:
        return past.rating_model()

    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        model, lifts = shoppers.tables.ratings, np.zeros(candidates.ids.shape, np.float32)
        at = np.flatnonzero(~np.isnan(shoppers.interests["stars"]))
        items, stars = shoppers.interests["item"][at], shoppers.interests["stars"][at]
        bounds = shoppers.owners[at].searchsorted(np.arange(shoppers.count + 1))
        if shoppers.tables.has_ratings:
            for number in np.flatnonzero(candidates.ids[:, 0]).tolist():
                own = slice(bounds[number], bounds[number + 1])
                rated = Scores(items[own], stars[own])
                _, lifts[number] = model.usual_and_lift(rated, candidates.ids[number])
        return np.exp(lifts)[:, None]


class Sentiment(Signal):
    """The product's, and the shopper's own."""

    def fit(self, past: "Past") -> dict[str, Array]:
        return {"sentiment": _moods(past.items, past.opinions, past.size)}

    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        theirs = shoppers.tables.of("sentiment", candidates.ids)
        own = _moods(shoppers.owners, shoppers.interests["opinion"], shoppers.count)
        return np.stack([theirs, np.broadcast_to(own[:, None], theirs.shape)], axis=1)


def _moods(owners: Array, opinions: Floats, size: int) -> Floats:
    """From 0 to 2."""
    given = ~np.isnan(opinions)
    sums = np.bincount(owners[given], opinions[given], size) + _PRIOR_OPINIONS * _PRIOR_OPINION
    counts = np.bincount(owners[given], minlength=size) + _PRIOR_OPINIONS
    return np.asarray(1 + sums / counts, np.float32)
