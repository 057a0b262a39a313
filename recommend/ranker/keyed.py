"""Sparse scores of several shoppers at once. A key is a shopper's number, then a product's id.

The id takes the lowest `bits` of it. Keys stay below 2**31, and shoppers' numbers below 256.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from search.neighbours import NO_SCORES, Scores, SparseRows, spans

# Where keys lie no further apart than this on average, a sum for every number beats a sort.
_DENSE_GAP = 6
_MOST_DENSE = 2**22  # beyond this, it would take more memory too
_WORTH_A_PARTITION = 1000  # scores that need then not be sorted


class Links(NamedTuple):
    """The entries of some rows of a table."""

    sources: Ints  # each one's place among the keys asked for
    keys: Ints
    values: Floats

    def weighted(self, by_source: Floats) -> Scores:
        return Scores(self.keys, self.values * by_source.take(self.sources))


def links_from(keys: Ints, table: SparseRows, bits: int) -> Links:
    rows = keys & (1 << bits) - 1
    starts = table.starts.take(rows, mode="clip")
    lengths = table.starts.take(rows + 1, mode="clip") - starts
    at = spans(starts.astype(np.intp), lengths)
    return Links(
        np.arange(len(keys)).repeat(lengths),
        (keys - rows).repeat(lengths) | table.ids.take(at),
        table.values.take(at),
    )


def joined(parts: Iterable[Scores]) -> Scores:
    keys, values = zip(NO_SCORES, *parts, strict=True)
    return Scores(np.concatenate(keys, dtype=np.int64), np.concatenate(values, dtype=np.float32))


def summed(parts: Iterable[Scores]) -> Scores:
    """As `total`, less the sums of 0, and several times quicker. No value may be below 0."""
    keys, values = joined(parts)
    if keys.max(initial=0) <= min(_DENSE_GAP * len(keys), _MOST_DENSE):
        sums = np.bincount(keys, values)
        keys = np.flatnonzero(sums > 0)
        return Scores(keys, sums[keys].astype(np.float32))
    # Each value rides in its key, so one sort is all.
    packed = keys << 32 | values.view(np.uint32)
    packed.sort()
    keys = packed >> 32
    lasts = np.append(np.flatnonzero(keys[1:] != keys[:-1]), len(packed) - 1)
    sums = packed.astype(np.uint32).view(np.float32).cumsum(dtype=np.float64)[lasts]
    sums[1:] -= sums[:-1].copy()
    at = np.flatnonzero(sums > 0)
    return Scores(keys[lasts[at]], sums[at].astype(np.float32))


def best_of_each(scores: Scores, count: int, bits: int) -> Scores:
    """By shopper, then best first. The keys must ascend, and no value may be below 0."""
    owners = scores.ids >> bits
    worseness = ~scores.values.view(np.uint32) >> 8 & 0x7FFFFF
    bounds = owners.searchsorted(np.arange(owners[-1] + 2 if len(owners) else 1)).tolist()
    in_reach = np.ones(len(owners), bool)
    for start, end in pairwise(bounds):
        if end - start > count + _WORTH_A_PARTITION:
            own = worseness[start:end]
            in_reach[start:end] = own <= np.partition(own, count)[count]
    (at,) = in_reach.nonzero()
    packed = owners[at] << 55 | worseness[at].astype(np.int64) << 32 | at
    packed.sort()
    starts = at.searchsorted(bounds)
    at = packed[spans(starts[:-1], np.minimum(starts[1:] - starts[:-1], count))] & 0xFFFFFFFF
    return Scores(scores.ids[at], scores.values[at])
