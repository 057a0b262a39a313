"""What the network learns from: cases whose target is among their candidates, with features."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Array, Floats, Ints, Mask
from recommend.ranker.cases import Cases
from recommend.ranker.recommender import CANDIDATES, Recommender, side_by_side
from recommend.ranker.shoppers import Candidates, Shoppers
from recommend.ranker.tables import Goods

# A contest holds the target, its nearest rivals, and a sample that stands for the other candidates.
_NEAREST_RIVALS = 15
_SAMPLED_RIVALS = 32


class Contests(NamedTuple):
    """A batch of cases. The first candidate of each is its target."""

    cases: Cases
    shoppers: Shoppers
    candidates: Candidates
    counts: Floats  # how many candidates each stands for
    is_fair: Mask  # by case, whether the target was a candidate and had a rival


@dataclass(frozen=True)
class Lessons:
    features: Floats  # by lesson, candidate and feature
    counts: Floats
    targets: Array
    is_returning: Mask
    signals: Array  # by feature, the name of its signal

    def __len__(self) -> int:
        return len(self.targets)


class LessonBook:
    """Grows in place, as a list of pieces would be held twice when it is joined."""

    def __init__(self, most: int) -> None:
        self._most, self._count = most, 0
        self._columns: list[Array] = []

    def __len__(self) -> int:
        return self._count

    def add(self, lessons: Lessons) -> None:
        """What does not fit is left out."""
        *columns, self._signals = vars(lessons).values()
        # Memory that is set aside costs nothing until it is written to.
        self._columns = self._columns or [
            np.empty((self._most, *each.shape[1:]), each.dtype) for each in columns
        ]
        count = min(len(lessons), self._most - self._count)
        for own, new in zip(self._columns, columns, strict=True):
            own[self._count : self._count + count] = new[:count]
        self._count += count

    def lessons(self) -> Lessons:
        features, counts, targets, is_returning = (each[: self._count] for each in self._columns)
        return Lessons(features, counts, targets, is_returning, self._signals)


def contests(
    recommender: Recommender, goods: Goods, cases: Cases, breadth: int = 1
) -> Iterator[Contests]:
    """`breadth` times the usual candidates take part."""
    random = np.random.default_rng(0)
    for some, shoppers in cases.in_batches(recommender, goods):
        ids = recommender.candidates(shoppers, breadth * CANDIDATES)
        yield contest(some, shoppers, ids, random, breadth * _SAMPLED_RIVALS)


def contest(
    cases: Cases,
    shoppers: Shoppers,
    ids: Ints,
    random: np.random.Generator,
    sampled: int = _SAMPLED_RIVALS,
) -> Contests:
    width = 1 + _NEAREST_RIVALS + sampled
    ids = np.pad(ids, ((0, 0), (0, max(0, width - ids.shape[1]))))
    is_target, sizes = ids == cases.targets["item"][:, None], np.count_nonzero(ids, axis=1)
    is_fair = is_target.any(axis=1) & (sizes > 1)
    # The order of the draw: the target, the nearest rivals, the others by lot, and empty places.
    turns = np.where(ids > 0, random.random(ids.shape), 2)
    turns[np.cumsum(~is_target, axis=1) <= _NEAREST_RIVALS] -= 3
    turns[is_target] = -4
    ids = np.take_along_axis(ids, turns.argsort(axis=1)[:, :width], axis=1) * is_fair[:, None]
    counts = (ids > 0).astype(np.float32)
    others = (sizes - 1 - _NEAREST_RIVALS) / sampled
    counts[:, 1 + _NEAREST_RIVALS :] *= others.clip(min=1)[:, None]
    return Contests(cases, shoppers, Candidates(shoppers, ids), counts, is_fair)


def lessons_of(recommender: Recommender, batch: Contests) -> Lessons:
    described = recommender.described(batch.shoppers, batch.candidates, recommender.signals)
    fair = batch.is_fair
    return Lessons(
        side_by_side({name: each[fair] for name, each in described.items()}),
        batch.counts[fair],
        batch.cases.targets[fair],
        batch.cases.is_returning[fair],
        np.repeat(list(described), [each.shape[1] for each in described.values()]),
    )
