"""How far the operator lets each weight go."""

from typing import NamedTuple

import numpy as np

from core.arrays import Ints
from recommend.weights.formula import Parts


class Span(NamedTuple):
    """In whole percents, both ends included."""

    least: int
    most: int


class Bounds(NamedTuple):
    relevance: Span = Span(60, 100)
    price: Span = Span(2, 20)
    sentiment: Span = Span(2, 20)

    def allow(self, weights: Parts) -> bool:
        pairs = zip(self, weights, strict=True)
        return all(least <= round(100 * weight) <= most for (least, most), weight in pairs)

    def points(self) -> Ints:
        """Every three whole percents that are allowed and make 100, by price, then sentiment."""
        price, sentiment = np.indices((101, 101)).reshape(2, -1)
        points = np.column_stack([100 - price - sentiment, price, sentiment])
        least, most = np.array(self).T
        return np.asarray(points[((least <= points) & (points <= most)).all(axis=1)])


NO_BOUNDS = Bounds(Span(0, 100), Span(0, 100), Span(0, 100))
