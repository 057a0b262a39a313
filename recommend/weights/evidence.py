"""How well each set of weights ranks held-out cases, and which is best within some bounds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats, Ints, look_up, scaled_to_one
from recommend.weights.bounds import Bounds
from recommend.weights.cases import Case
from recommend.weights.formula import WEIGHTS, Parts

FEWEST_CASES = 100
# The percents at which price and sentiment are tried. Those between count as the one below.
_LEVELS = np.array([*range(6), *range(6, 20, 2), *range(20, 50, 5), *range(50, 101, 10)])
_TOP = 10
_GAIN_BY_RIVALS_AHEAD = np.append(1 / np.log2(np.arange(_TOP) + 2), 0).astype(np.float32)
# More than the usual two, as dozens of points compete and the luckiest would win.
_STANDARD_ERRORS = 3


@dataclass(frozen=True)
class Choice:
    weights: Parts
    start: Parts  # the allowed weights nearest to the usual ones
    cases: int
    # NDCG@10 on those cases: of `weights`, of `start`, and of relevance alone.
    score: float
    start_score: float
    plain_score: float

    @property
    def is_learned(self) -> bool:
        return self.weights != self.start


@dataclass(frozen=True, eq=False)
class Evidence:
    """It covers all possible weights, so that new bounds need no new training."""

    cases: int
    levels: Ints
    # By point tried and by case, the leads that came before the target, up to ten.
    # Cases that no weights bring into the top ten are left out.
    ahead: Array

    def best_within(self, bounds: Bounds) -> Choice:
        """The point whose gain over the start is largest after allowing for noise, if any is."""
        points = bounds.points()
        start = points[np.square(points - 100 * np.array(WEIGHTS)).sum(axis=1).round().argmin()]
        best = start
        if self.cases >= FEWEST_CASES:
            rows, firsts = np.unique(self._rows(points), return_index=True)
            changes = _GAIN_BY_RIVALS_AHEAD[self.ahead[rows]] - self._gains(start)
            sure = changes.sum(axis=1) - _STANDARD_ERRORS * np.linalg.norm(changes, axis=1)
            if sure.max() > 0:
                tied = points[firsts[sure == sure.max()]]
                best = tied[np.square(tied - start).sum(axis=1).argmin()]
        score, start_score, plain_score = (
            float(self._gains(point).sum()) / max(self.cases, 1)
            for point in (best, start, np.array([100, 0, 0]))
        )
        return Choice(_shares(best), _shares(start), self.cases, score, start_score, plain_score)

    def _gains(self, point: Ints) -> Floats:
        return np.asarray(_GAIN_BY_RIVALS_AHEAD[self.ahead[self._rows(point[None])[0]]])

    def _rows(self, points: Ints) -> Ints:
        _, price, sentiment = self.levels[np.searchsorted(self.levels, points, "right") - 1].T
        tried = _tried(self.levels)
        return np.asarray(np.searchsorted(tried[:, 1] * 101 + tried[:, 2], price * 101 + sentiment))


def gather_evidence(cases: Sequence[Case], price: Floats, sentiment: Floats) -> Evidence:
    """The leads' values are their relevance in a list. The other two parts are by product id."""
    tried = (_tried(_LEVELS) / 100).astype(np.float32)
    columns = []
    for (ids, values), target in cases:
        is_target = ids == target
        if not is_target.any():
            continue
        parts = np.stack([scaled_to_one(values), look_up(price, ids), look_up(sentiment, ids)])
        gaps = (parts[:, ~is_target] - parts[:, [is_target.argmax()]]).astype(np.float32)
        # Most leads are ahead of the target whatever the weights, or behind it. Ties go to them.
        always = (gaps >= 0).all(axis=0)
        if (surely_ahead := np.count_nonzero(always)) < _TOP:
            rivals = gaps[:, ~always & (gaps > 0).any(axis=0)]
            ahead = surely_ahead + (rivals.T @ tried.T >= 0).sum(axis=0, dtype=np.int32)
            if ahead.min() < _TOP:
                columns.append(ahead.clip(max=_TOP))
    table = np.array(columns, np.uint8).reshape(len(columns), len(tried))
    return Evidence(len(cases), _LEVELS, np.ascontiguousarray(table.T))


def _tried(levels: Ints) -> Ints:
    """In percents, by price and then sentiment."""
    price, sentiment = levels[np.indices((len(levels),) * 2).reshape(2, -1)]
    points = np.column_stack([100 - price - sentiment, price, sentiment])
    return np.asarray(points[points[:, 0] >= 0])


def _shares(percents: Ints) -> Parts:
    return Parts(*(percents / 100).tolist())


NO_EVIDENCE = gather_evidence([], np.zeros(0), np.zeros(0))
