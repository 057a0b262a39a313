"""Predicting stars, for products or for shops, from a shopper's ratings as they are now."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats, Ints, look_up
from recommend.stars import settings
from search.neighbours import NO_ROWS, Scores, SparseRows


@dataclass(frozen=True)
class RatingModel:
    """The items' half of an SVD, and their nearest neighbours. Arrays go by item id."""

    mean: float
    biases: Floats
    factors: Floats
    neighbours: SparseRows

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], name: str) -> "RatingModel":
        return cls(
            float(arrays[f"{name}_mean"][0]),
            arrays[f"{name}_biases"],
            arrays[f"{name}_factors"],
            SparseRows.stored(arrays, name),
        )

    def arrays(self, name: str) -> dict[str, Array]:
        return {
            f"{name}_mean": np.array([self.mean]),
            f"{name}_biases": self.biases,
            f"{name}_factors": self.factors,
            **self.neighbours.arrays(name),
        }

    def predict(self, rated: Scores, ids: Ints) -> Floats:
        usual, lift = self.usual_and_lift(rated, ids)
        return (usual + lift).clip(1, 5)

    def usual_and_lift(self, rated: Scores, ids: Ints) -> tuple[float, Floats]:
        """The stars that this shopper usually gives, and how far each item should be above."""
        lift = look_up(self.biases, ids)
        if not len(rated.ids):
            return self.mean, lift
        surprises = rated.values - self.mean - look_up(self.biases, rated.ids)
        leniency = surprises.sum() / (len(surprises) + settings.BIAS_SHRINKAGE)
        surprises -= leniency

        # The shopper's half of the SVD is solved for here, so a new rating counts at once.
        known = look_up(self.factors, rated.ids)
        ridge = settings.TASTE_SHRINKAGE * np.eye(known.shape[1])
        taste = np.linalg.solve(known.T @ known + ridge, known.T @ surprises)
        by_svd = look_up(self.factors, ids) @ taste

        votes = self.neighbours.spread(Scores(rated.ids, surprises)).at(ids)
        voices = self.neighbours.spread(Scores(rated.ids, np.ones(len(surprises)))).at(ids)
        by_knn = votes / (voices + settings.KNN_SHRINKAGE)
        return self.mean + leniency, lift + (by_svd + by_knn) / 2


NO_RATINGS = RatingModel(3.0, np.zeros(1), np.zeros((1, 1)), NO_ROWS)
