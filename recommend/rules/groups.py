"""Small steps on arrays of ids, in the forms that are quickest for a few hundred."""

import numpy as np

from core.arrays import Array, Ints, Mask


def places_in_groups(groups: Array) -> Ints:
    """For each, how many before it are of its group."""
    order = groups.argsort(kind="stable")
    grouped, places = groups[order], np.empty(len(groups), np.intp)
    places[order] = np.arange(len(groups)) - grouped.searchsorted(grouped)
    return places


def is_among(values: Array, others: Array) -> Mask:
    if not len(others):
        return np.zeros(len(values), bool)
    others = np.sort(others)
    return np.asarray(others.take(others.searchsorted(values), mode="clip") == values)


def scrambled(numbers: Array) -> Ints:
    """64 bits for each that look random, and are the same in every process: SplitMix's mixer."""
    bits = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ bits >> np.uint64(31))
