"""Tunes the blend's weights, and how a history fades, on held-out cases."""

import logging
from collections.abc import Iterable
from copy import copy
from dataclasses import astuple

import numpy as np

from core.arrays import Floats, Mask
from recommend.ranker.lessons import Contests
from recommend.ranker.recommender import CANDIDATES, Recommender
from recommend.ranker.settings import Blend, Fading
from recommend.ranker.shoppers import faded
from recommend.ranker.signals.signal import Linked
from recommend.ranker.swarm import Budget, Search, particle_swarm

# Times the usual candidates, so that it sees which of them a blend would gain and lose.
BREADTH = 3
_RECALL = 0.2
_PRODUCTS_HEEDED = 10
# A weight, and the fading's days and lasting share, stay within this factor of where they start.
_RANGE = 4
_LEAST_KEPT_PER_PRODUCT = 0.4

logger = logging.getLogger(__name__)


class Tuner:
    """Keeps each signal's part of the cases' scores, so that a try costs only their sum.

    The fading is tuned for the linked tables alone: the others would have to be searched again.
    """

    def __init__(self, recommender: Recommender, batches: Iterable[Contests]) -> None:
        self._start = recommender.blend
        signals = [signal for signal, _ in recommender.proposers]
        linked = [each for each in signals if isinstance(each, Linked)]
        others = [each for each in signals if each not in linked]
        self._names = [each.name for each in (*linked, *others)]
        parts = []
        for _, shoppers, candidates, counts, fair in batches:
            affinities = [_heeded(each.affinities(shoppers, candidates)[fair]) for each in linked]
            sums = [each.describe(shoppers, candidates)[fair, 0] for each in others]
            history = _heeded(shoppers.strengths[fair]), _heeded(shoppers.days[fair])
            parts.append((np.stack(affinities, 1), np.stack(sums, 1), *history, counts[fair]))
        joined = (np.concatenate(each) for each in zip(*parts, strict=True))
        self._affinities, self._sums, self._strengths, self._days, self._counts = joined

    def __len__(self) -> int:
        return len(self._counts)

    def gains(self, blend: Blend) -> Floats:
        """By case, mostly for the target's rank, and partly for its being among the candidates."""
        weights = np.array([blend.weights[name] for name in self._names], np.float32)
        count, linked, _, width = self._affinities.shape
        recency = faded(self._strengths, self._days, blend.fading)
        by_source = (weights[:linked, None] * recency[:, None]).reshape(count, 1, -1)
        scores = (by_source @ self._affinities.reshape(count, -1, width))[:, 0]
        scores += weights[linked:] @ self._sums
        ranks = (self._counts * (scores >= scores[:, :1])).sum(axis=1)
        return np.asarray(1 / np.log2(1 + ranks) + _RECALL / (1 + (ranks / CANDIDATES) ** 2))

    def tuned(self, budget: Budget) -> Blend:
        """The swarm's blend if it also does better on cases that it has not seen."""
        is_unseen = np.arange(len(self)) % 3 == 0
        found = self.only(~is_unseen).searched(budget)
        gains = (self.gains(found) - self.gains(self._start))[is_unseen]
        is_better = bool(gains.mean() > _standard_error(gains))
        logger.info(
            "The swarm's blend gains %+.4f on other cases, and is %s",
            gains.mean(),
            "taken" if is_better else "not taken",
        )
        return self._without_the_useless(found if is_better else self._start)

    def only(self, keep: Mask) -> "Tuner":
        part = copy(self)
        for name in ("_affinities", "_sums", "_strengths", "_days", "_counts"):
            setattr(part, name, getattr(self, name)[keep])
        return part

    def searched(self, budget: Budget, search: Search = particle_swarm, seed: int = 0) -> Blend:
        middle = np.full(len(self._names) + 3, 0.5)
        best = search(lambda at: float(self.gains(self._blend(at)).mean()), middle, budget, seed)
        return self._blend(best)

    def _without_the_useless(self, blend: Blend) -> Blend:
        """A signal that has had no chance to show its worth, for lack of data, stays as it was."""
        parts = [*self._affinities.swapaxes(0, 1), *self._sums.swapaxes(0, 1)]
        for name, part in zip(self._names, parts, strict=True):
            weight = 0 if part.any() else self._start.weights[name]
            other = Blend({**blend.weights, name: weight}, blend.fading)
            gains = self.gains(other) - self.gains(blend)
            if weight or gains.mean() > _standard_error(gains):
                blend = other
        return blend

    def _blend(self, place: Floats) -> Blend:
        """The middle of the cube is the starting blend."""
        *factors, days, lasting = (_RANGE ** (2 * place[1:] - 1)).tolist()
        per_product, *start = astuple(self._start.fading)
        kept = np.interp(place[0], (0, 0.5, 1), (_LEAST_KEPT_PER_PRODUCT, per_product, 1))
        weights = zip(self._names, factors, strict=True)
        return Blend(
            {name: self._start.weights[name] * factor for name, factor in weights},
            Fading(float(kept), start[0] * days, start[1] * lasting),
        )


def _heeded(by_product: Floats) -> Floats:
    """With the same number of products for every history."""
    kept = by_product[:, :_PRODUCTS_HEEDED]
    widths = [(0, 0)] * kept.ndim
    widths[1] = 0, _PRODUCTS_HEEDED - kept.shape[1]
    return np.pad(kept, widths)


def _standard_error(gains: Floats) -> float:
    return float(gains.std() / np.sqrt(len(gains)))
