"""The three parts of the hybrid score, and the weights that they start with."""

from typing import NamedTuple


class Parts(NamedTuple):
    """Each from 0 to 1."""

    relevance: float
    price: float
    sentiment: float


# Lists of suggestions learn their own, starting from these. All other lists keep them.
WEIGHTS = Parts(relevance=0.8, price=0.1, sentiment=0.1)
