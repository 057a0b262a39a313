from collections.abc import Mapping
from dataclasses import dataclass

# The network keeps a signal only if it would lose more standard errors than this without it.
LEAST_GAIN = 1


@dataclass(frozen=True)
class RecommendSettings:
    """Chosen on validation data, and the same for every store."""

    neighbours: int = 50
    factors: int = 64  # of the truncated SVD
    left_out: str = ""  # the names of signals, with spaces between

    # The particle swarm stops at whichever of these it reaches first.
    tuning_tries: int = 300
    tuning_seconds: float = 30

    # The network
    hidden_units: int = 64
    most_epochs: int = 10
    learning_rate: float = 0.01
    weight_decay: float = 0.3
    fewest_lessons: int = 200  # with fewer, the blend ranks alone


@dataclass(frozen=True)
class Fading:
    """How the older products of a history count for less. Tuned for each store."""

    per_product: float = 0.7  # for each newer one
    days: float = 30  # one this much older than the newest counts 0.7, and ten times that 0.3
    lasting: float = 0.1  # the share that never fades


@dataclass(frozen=True)
class Blend:
    """The weighted sum that picks the candidates, and ranks them where the network cannot."""

    weights: Mapping[str, float]  # by signal
    fading: Fading = Fading()
