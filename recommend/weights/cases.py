"""What the weights are learned from."""

from typing import NamedTuple

from search.neighbours import Scores


class Case(NamedTuple):
    """A shopper's leads, from a model that had not seen what they chose next: the target."""

    leads: Scores
    target: int
