"""How well grades and scores foretold the next buyers' stars."""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from reviews.grades.scale import GRADES, ranks_of


class Marks(NamedTuple):
    macro_f1: float
    mae: float
    mse: float
    mape: float  # a share, not a percentage


def confusion(stars: Floats, ranks: Ints) -> Ints:
    """A row for each true grade, and a column for each predicted one."""
    size = len(GRADES)
    return np.bincount(size * ranks_of(stars) + ranks, minlength=size**2).reshape(size, size)


def marks(stars: Floats, ranks: Ints, scores: Floats) -> Marks:
    """F1 is averaged over the grades that occur, so that all methods are marked on the same."""
    table, errors = confusion(stars, ranks), np.abs(scores - stars)
    true, predicted = table.sum(axis=1), table.sum(axis=0)
    f1 = 2 * table.diagonal()[true > 0] / (true + predicted)[true > 0]
    return Marks(*(float(each.mean()) for each in (f1, errors, errors**2, errors / stars)))
