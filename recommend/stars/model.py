"""Predicting stars, for products or for shops, from a shopper's ratings as they are now."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Flag, auto

import numpy as np

from core.arrays import Array, Floats, Ints
from recommend.stars import settings
from search.neighbours import NO_ROWS, Scores, SparseRows, spans

_FADING = settings.RECENCY_DECAY ** np.arange(settings.NEWEST_RATINGS)[::-1]
_RECENCY = settings.LASTING_SHARE + (1 - settings.LASTING_SHARE) * _FADING
_NOISE = np.diag(1 / _RECENCY)


class Method(Flag):
    SVD = auto()
    KNN = auto()
    BOTH = SVD | KNN


@dataclass(frozen=True)
class RatingModel:
    """The items' half of an SVD, and their nearest neighbours.

    Arrays go by item id, and end with an empty row that stands for every newer item.
    """

    mean: float
    biases: Floats
    factors: Floats
    neighbours: SparseRows

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], name: str) -> "RatingModel":
        if f"{name}_item_biases" not in arrays:  # a version from an earlier release
            return NO_RATINGS
        return cls(
            float(arrays[f"{name}_mean"][0]),
            arrays[f"{name}_item_biases"],
            arrays[f"{name}_item_factors"],
            SparseRows.stored(arrays, name),
        )

    def arrays(self, name: str) -> dict[str, Array]:
        return {
            f"{name}_mean": np.array([self.mean]),
            f"{name}_item_biases": self.biases,
            f"{name}_item_factors": self.factors,
            **self.neighbours.arrays(name),
        }

    def predict(self, rated: Scores, ids: Ints, method: Method = Method.BOTH) -> Floats:
        usual, lift = self.usual_and_lift(rated, ids, method)
        return (usual + lift).clip(1, 5)

    def usual_and_lift(
        self, rated: Scores, ids: Ints, method: Method = Method.BOTH
    ) -> tuple[float, Floats]:
        """The stars that this shopper usually gives, and how far each item should be above.

        `rated` is oldest first.
        """
        biases = self.biases.take(ids, mode="clip")
        if not len(rated.ids):
            return self.mean, biases
        usual, taste = self.usual_and_taste(rated, ids, method)
        return usual, taste + biases * ((settings.CEILING - usual) / (settings.CEILING - self.mean))

    def usual_and_taste(
        self, rated: Scores, ids: Ints, method: Method = Method.BOTH
    ) -> tuple[float, Floats]:
        """The same, less what all shoppers think of each item. `rated` must not be empty."""
        own = np.minimum(rated.ids[-len(_RECENCY) :], len(self.biases) - 1)
        newest = slice(-len(own), None)
        recency = _RECENCY[newest]
        surprises = rated.values[newest] - self.mean - self.biases[own]
        leniency = float(recency @ surprises / (recency.sum() + settings.LENIENCY_SHRINKAGE))
        surprises -= leniency

        if Method.SVD in method:
            # The shopper's half of the SVD is solved for here, so a new rating counts at once.
            known, noise = self.factors.take(own, axis=0), _NOISE[newest, newest]
            pulls = np.linalg.solve(known @ known.T + noise, surprises)
            wanted = self.factors.take(ids, axis=0, mode="clip")
            taste = wanted.dot(pulls.astype(np.float32).dot(known))
            surprises = noise @ pulls  # what the SVD leaves unexplained
        else:
            taste = np.zeros(len(ids))
        if Method.KNN in method and len(ids):
            taste = taste + self._by_neighbours(own, surprises, recency, ids)
        return min(max(self.mean + leniency, 1.0), 5.0), taste

    def _by_neighbours(self, own: Ints, surprises: Floats, recency: Floats, ids: Ints) -> Floats:
        """For each of `ids`, the mean surprise of the rated items that it is a neighbour of."""
        starts = self.neighbours.starts[own]
        lengths = self.neighbours.starts[own + 1] - starts
        links = spans(starts, lengths)
        near, ascending = self.neighbours.ids.take(links), np.sort(ids)
        places = ascending.searchsorted(near)
        (asked,) = (ascending.take(places, mode="clip") == near).nonzero()
        owners, places = np.arange(len(own)).repeat(lengths)[asked], places[asked]
        weights = self.neighbours.values[links[asked]] * recency[owners]
        votes = np.bincount(places, weights * surprises[owners], len(ids))
        voices = np.bincount(places, weights, len(ids))
        return np.asarray(votes / (voices + settings.KNN_SHRINKAGE))[ascending.searchsorted(ids)]


NO_RATINGS = RatingModel(
    3.0,
    np.zeros(1, np.float32),
    np.zeros((1, 1), np.float32),
    SparseRows(np.zeros(2, np.int64), NO_ROWS.ids, NO_ROWS.values),
)
