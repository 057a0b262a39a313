"""The array types that pass between the models' modules, and small steps on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def best_first(scores: Floats | Ints, count: int) -> Ints:
    """Positions of the highest scores. Ties go to the earlier position, so paging is stable."""
    positions = np.arange(len(scores))
    if 0 < count < len(scores):
        positions = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return positions[np.argsort(-scores[positions], kind="stable")[:count]]


def look_up(values: Array, ids: Ints) -> Array:
    """`values[ids]`, with zero for an id newer than the array."""
    known = ids < len(values)
    found = np.zeros((len(ids), *values.shape[1:]), values.dtype)
    found[known] = values[ids[known]]
    return found


def scaled_to_one(scores: Floats) -> Floats:
    peak = scores.max(initial=0)
    return scores / peak if peak > 0 else scores


def is_among(values: Array, others: Array) -> Mask:
    """As `np.isin`, but several times quicker for a few hundred."""
    if not len(others):
        return np.zeros(len(values), bool)
    others = np.sort(others)
    return np.asarray(others.take(others.searchsorted(values), mode="clip") == values)


def changes(values: Array) -> Mask:
    """Where a value differs from the one before it, as the first does."""
    differs = np.ones(len(values), bool)
    differs[1:] = values[1:] != values[:-1]
    return differs


def places_of(owners: Ints) -> Ints:
    """Each row's place among its owner's. The owners must ascend, from 0 or above."""
    counts = np.bincount(owners)
    return np.asarray(np.arange(len(owners)) - (counts.cumsum() - counts).repeat(counts))


def places_in_groups(groups: Array) -> Ints:
    """For each, how many before it are of its group. These may be any values, in any order."""
    order = groups.argsort(kind="stable")
    grouped, places = groups[order], np.empty(len(groups), np.intp)
    places[order] = np.arange(len(groups)) - grouped.searchsorted(grouped)
    return places


def scrambled(numbers: Array) -> Ints:
    """64 bits for each that look random, and are the same in every process: SplitMix's mixer."""
    bits = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ bits >> np.uint64(31))
