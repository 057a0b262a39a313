"""Searches a unit cube for the highest value of a function, within a budget."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats

_PARTICLES = 15
_INERTIA, _PULL = 0.6, 1.5


@dataclass(frozen=True)
class Budget:
    tries: int
    seconds: float


Search = Callable[[Callable[[Floats], float], Floats, Budget, int], Floats]


def particle_swarm(
    value: Callable[[Floats], float], start: Floats, budget: Budget, seed: int = 0
) -> Floats:
    """One particle sets out from `start`, so the result is never worse than that."""
    random, deadline = np.random.default_rng(seed), time.process_time() + budget.seconds
    places = np.vstack([start, random.random((_PARTICLES - 1, len(start)))])
    speeds, bests, heights = np.zeros_like(places), places.copy(), np.full(_PARTICLES, -np.inf)
    for turn in range(budget.tries):
        at = turn % _PARTICLES
        if turn >= _PARTICLES:
            own, shared = random.random((2, len(start))) * _PULL
            speeds[at] *= _INERTIA
            speeds[at] += own * (bests[at] - places[at])
            speeds[at] += shared * (bests[heights.argmax()] - places[at])
            places[at] = (places[at] + speeds[at]).clip(0, 1)
        if (height := value(places[at])) > heights[at]:
            bests[at], heights[at] = places[at], height
        if time.process_time() > deadline:
            break
    return np.asarray(bests[heights.argmax()])


def random_search(
    value: Callable[[Floats], float], start: Floats, budget: Budget, seed: int = 0
) -> Floats:
    """What the swarm is reported beside."""
    random, deadline = np.random.default_rng(seed), time.process_time() + budget.seconds
    best, highest = start, value(start)
    for place in random.random((budget.tries - 1, len(start))):
        if time.process_time() > deadline:
            break
        if (height := value(place)) > highest:
            best, highest = place, height
    return best
