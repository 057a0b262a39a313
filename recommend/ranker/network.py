"""The ranking network as it is served: one hidden layer, and an output for each task."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from enum import IntEnum

import numpy as np

from core.arrays import Array, Floats


class Task(IntEnum):
    NEXT = 0  # the product that the shopper goes on to
    RETURNING = 1  # what to add to that, for one who comes back another day
    PURCHASE = 2  # the log odds that they then buy it
    STARS = 3  # how far from the mean they would rate it


@dataclass(frozen=True)
class Scaling:
    """By feature. Most are counts with long tails, so the network reads their logarithms."""

    ceilings: Floats  # the network has seen nothing higher
    units: Floats
    means: Floats
    factors: Floats  # 0 for a feature that never varied, or whose signal added nothing

    def __call__(self, features: Floats) -> Floats:
        scaled = np.minimum(features, self.ceilings)
        scaled /= self.units
        scaled += 1
        np.log(scaled, out=scaled)  # without AVX-512, log1p takes six times as long
        scaled -= self.means
        scaled *= self.factors
        return scaled


@dataclass(frozen=True)
class Network:
    scaling: Scaling
    signals: Array  # by feature, the name of its signal
    hidden: Floats
    hidden_biases: Floats
    outputs: Floats
    output_biases: Floats

    @classmethod
    def stored(cls, arrays: Mapping[str, Array]) -> "Network":
        layers = (arrays[f"network_{each.name}"] for each in fields(cls)[1:])
        return cls(Scaling(*arrays["network_scaling"]), *layers)

    def arrays(self) -> dict[str, Array]:
        layers = {f"network_{each.name}": getattr(self, each.name) for each in fields(self)[1:]}
        return {"network_scaling": np.stack(list(vars(self.scaling).values())), **layers}

    def trimmed(self) -> "Network":
        """The same outputs, from the features of only those signals that move them."""
        is_read = np.isin(self.signals, self.signals[self.scaling.factors != 0])
        is_read[-1] = True  # the blend's sum is always there
        scaling = Scaling(*(each[is_read] for each in vars(self.scaling).values()))
        return replace(
            self, scaling=scaling, signals=self.signals[is_read], hidden=self.hidden[is_read]
        )

    def __call__(self, features: Floats) -> Floats:
        """The last axis of the features gives way to one of tasks."""
        hidden = self.scaling(features.reshape(-1, features.shape[-1])) @ self.hidden
        hidden += self.hidden_biases
        outputs = np.maximum(hidden, 0, out=hidden) @ self.outputs + self.output_biases
        return np.asarray(outputs.reshape(*features.shape[:-1], len(Task)))
