"""Sparse scores, and the item-to-item tables that the content and collaborative models store."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Array, Floats, Ints, best_first


class Scores(NamedTuple):
    """Scores of a few items; every other item scores zero."""

    ids: Ints
    values: Floats

    def times(self, factor: float) -> "Scores":
        return Scores(self.ids, self.values * factor)

    def best(self, count: int) -> "Scores":
        positions = best_first(self.values, count)
        return Scores(self.ids[positions], self.values[positions])

    def at(self, ids: Ints) -> Floats:
        """The scores of these ids. Our own must be ascending, as `total` leaves them."""
        if not len(self.ids):
            return np.zeros(len(ids))
        positions = np.searchsorted(self.ids, ids).clip(max=len(self.ids) - 1)
        return np.where(self.ids[positions] == ids, self.values[positions], 0.0)


NO_SCORES = Scores(np.zeros(0, np.int32), np.zeros(0, np.float32))


def total(parts: Iterable[Scores]) -> Scores:
    """The sum for each item, by ascending id."""
    ids, values = zip(NO_SCORES, *parts, strict=True)
    distinct, positions = np.unique(np.concatenate(ids), return_inverse=True)
    sums = np.bincount(positions, np.concatenate(values), len(distinct))
    return Scores(distinct, sums.astype(np.float64, copy=False))


def spans(starts: Ints, lengths: Ints) -> Ints:
    """Every position in these spans, in order."""
    positions: Ints = (starts - (lengths.cumsum() - lengths)).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


@dataclass(frozen=True)
class SparseRows:
    """A sparse matrix by rows, as plain arrays that can be memory-mapped."""

    starts: Ints
    ids: Ints
    values: Array

    @classmethod
    def of(cls, matrix: Any) -> "SparseRows":
        """From a scipy CSR matrix."""
        return cls(matrix.indptr, matrix.indices.astype(np.int32), matrix.data.astype(np.float32))

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], name: str) -> "SparseRows":
        return cls(arrays[f"{name}_starts"], arrays[f"{name}_ids"], arrays[f"{name}_values"])

    def arrays(self, name: str) -> dict[str, Array]:
        return {
            f"{name}_starts": self.starts,
            f"{name}_ids": self.ids,
            f"{name}_values": self.values,
        }

    def row(self, number: int) -> Scores:
        if number >= len(self.starts) - 1:
            return NO_SCORES
        span = slice(self.starts[number], self.starts[number + 1])
        return Scores(self.ids[span], self.values[span])

    def spread(self, weights: Scores, *, as_shares: bool = False) -> Scores:
        """The weighted sum of rows: where these items lead. As shares, each row sums to one."""
        known = weights.ids < len(self.starts) - 1
        rows = weights.ids[known]
        lengths = self.starts[rows + 1] - self.starts[rows]
        positions = spans(self.starts[rows], lengths)
        owners, values = np.repeat(np.arange(len(rows)), lengths), self.values[positions]
        if as_shares:
            values = values / np.bincount(owners, values)[owners]
        return total([Scores(self.ids[positions], values * weights.values[known][owners])])


NO_ROWS = SparseRows(np.zeros(1, np.int64), *NO_SCORES)
