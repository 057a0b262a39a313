"""Names for the array types that pass between the models' modules."""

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
