"""Held-out scores, and whether one is worse than another beyond noise."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Array

_RESAMPLES = 200
_CONFIDENCE = 0.975


@dataclass(frozen=True)
class Metric:
    name: str
    # From one outcome per held-out case (the first axis) to one figure.
    of: Callable[[Array], float]
    lower_is_better: bool = False


def mean(outcomes: Array) -> float:
    return float(np.mean(outcomes))


def root_mean_square(errors: Array) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))


@dataclass(frozen=True)
class Trial:
    """A recipe's outcomes on held-out cases, beside a baseline's on the same cases."""

    held_out: str
    metric: Metric
    outcomes: Array
    baseline: str
    baseline_outcomes: Array
    other_scores: dict[str, float] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return self.metric.of(self.outcomes)

    @property
    def baseline_score(self) -> float:
        return self.metric.of(self.baseline_outcomes)

    def is_clearly_worse_than(self, rival_outcomes: Array) -> bool:
        """A paired bootstrap: the rival must win on nearly every resample of the cases."""
        random = np.random.default_rng(0)
        sign = -1 if self.metric.lower_is_better else 1
        losses = 0
        for _ in range(_RESAMPLES):
            cases = random.integers(len(self.outcomes), size=len(self.outcomes))
            gap = self.metric.of(self.outcomes[cases]) - self.metric.of(rival_outcomes[cases])
            losses += sign * gap < 0
        return losses >= _CONFIDENCE * _RESAMPLES
