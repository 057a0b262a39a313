"""Simulated annealing chooses the features; then PCA is kept if it validates better."""

from collections.abc import Callable, Sequence
from functools import cache
from math import exp, inf

import numpy as np

from reviews.grades.cases import Cases
from reviews.grades.features import RATING
from reviews.grades.grader import Recipe, fit
from reviews.grades.marks import marks

_STEPS = 200
_FIRST_HEAT, _LAST_HEAT = 0.03, 0.001
# What a feature, or PCA, must gain to be worth having.
_TOLL = 0.002


def select(earlier: Cases, later: Cases) -> Recipe:
    """Recipes are fitted on the earlier cases and judged on the later."""
    variance = max(float(later.stars.var()), 1e-6)

    @cache
    def loss(recipe: Recipe) -> float:
        if not (grader := fit(earlier, recipe)):
            return inf
        found = marks(later.stars, grader.ranks(later.inputs), grader.scores(later.inputs))
        tolls = len(recipe.columns) + bool(recipe.components)
        return 1 - found.macro_f1 + found.mse / variance + _TOLL * tolls

    varying = np.flatnonzero(np.ptp(earlier.inputs, axis=0) > 0).tolist()
    optional = [at for at in varying if at != RATING]
    columns = (RATING, *anneal(optional, lambda chosen: loss(Recipe((RATING, *chosen)))))
    return min((Recipe(columns, count) for count in range(len(columns))), key=loss)


def anneal(choices: Sequence[int], loss: Callable[[tuple[int, ...]], float]) -> tuple[int, ...]:
    """The best subset seen on a seeded walk that takes steps uphill less often as it cools."""
    random = np.random.default_rng(0)
    best = current = tuple(choices)
    for heat in np.geomspace(_FIRST_HEAT, _LAST_HEAT, _STEPS if choices else 0):
        flipped = random.choice(choices, random.integers(1, 3)).tolist()
        candidate = tuple(sorted(set(current) ^ set(flipped)))
        before, after = loss(current), loss(candidate)
        if after <= before or random.random() < exp((before - after) / heat):
            current = candidate
            best = min(best, current, key=loss)
    return best
