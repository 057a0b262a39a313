"""What the grades mean, and how much evidence one needs."""

import numpy as np

from core.arrays import Floats, Ints

GRADES = ("bad", "average", "good")  # the values of `Shop.Grade`, by rank
AVERAGE_FROM = 3.0
GOOD_FROM = 4.0
# Different verified buyers who gave stars.
FEWEST_BUYERS = 10
# With fewer shops, a seller could work out another's figure from the typical one.
FEWEST_TO_COMPARE = 5


def ranks_of(stars: Floats) -> Ints:
    """Positions in GRADES, by the stars as pages show them."""
    return np.digitize(stars.round(1), (AVERAGE_FROM, GOOD_FROM))
