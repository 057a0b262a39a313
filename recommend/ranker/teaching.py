"""Fits the ranking network. For training only: it imports torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch.nn import functional
from torch.optim.adamw import adamw

from core.arrays import Array, Floats, Ints
from recommend.ranker.lessons import Lessons
from recommend.ranker.network import Network, Scaling, Task
from recommend.ranker.settings import LEAST_GAIN, RecommendSettings

VALIDATION_SHARE = 0.15
_BATCH = 64
_FEWEST_BATCHES = 40  # of an epoch, so that a small store's network learns too
_PATIENCE = 2
_FINISHING_EPOCHS = 2
_SCALED_ON = 1000
# What is served is a running mean of the weights, which is far steadier than the latest.
_AVERAGING = 0.02
_SIDE_TASK = 0.3
_FEWEST_FOR_A_TASK = 30
# Keeps what is learned of returning shoppers near what is learned of all, while they are few.
_RETURNING_DECAY = 20

# The matrices are so small that threads would only wait for each other.
torch.set_num_threads(1)


@dataclass(frozen=True)
class Taught:
    network: Network
    validation: Ints  # the lessons that it did not learn from
    losses: list[float]  # on those, after each epoch
    gains: dict[str, float]  # by signal, how much worse they get without it, in standard errors


def teach(lessons: Lessons, settings: RecommendSettings) -> Taught:
    """Learns until validation stops improving, then drops the signals that add nothing."""
    order = np.random.default_rng(0).permutation(len(lessons))
    validation, rest = np.split(order, [int(len(order) * VALIDATION_SHARE)])
    scaling = _scaling(lessons, rest[:_SCALED_ON])
    pupil = _Pupil(lessons, _untaught(scaling, lessons.signals, settings.hidden_units), settings)
    best, losses = pupil.network(), []
    for epoch in range(settings.most_epochs):
        pupil.study(rest, settings.learning_rate)
        losses.append(float(pupil.losses([pupil.network()], validation).mean()))
        if np.argmin(losses) == epoch:
            best = pupil.network()
        elif epoch - np.argmin(losses) >= _PATIENCE:
            break
    gains = _gains(pupil, best, lessons, validation)
    is_kept = np.array([gains.get(name, np.inf) > LEAST_GAIN for name in lessons.signals])
    scaling = replace(scaling, factors=scaling.factors * is_kept)
    return Taught(replace(best, scaling=scaling), validation, losses, gains)


def finish(network: Network, lessons: Lessons, settings: RecommendSettings) -> Network:
    """A little more, on every lesson and at a slower pace."""
    pupil = _Pupil(lessons, network, settings)
    for epoch in range(_FINISHING_EPOCHS):
        pupil.study(np.arange(len(lessons)), settings.learning_rate / 2 / (1 + epoch))
    return pupil.network()


class _Pupil:
    def __init__(self, lessons: Lessons, start: Network, settings: RecommendSettings) -> None:
        self._scaling, self._signals, self._settings = start.scaling, start.signals, settings
        self._random = np.random.default_rng(0)
        self._features = lessons.features
        self._log_counts = torch.from_numpy(lessons.counts).log()
        self._is_returning = torch.from_numpy(lessons.is_returning).float()[:, None]
        bought, stars = lessons.targets["is_bought"], lessons.targets["stars"]
        is_rated = ~np.isnan(stars)
        self._has_purchases = min(bought.sum(), (~bought).sum()) >= _FEWEST_FOR_A_TASK
        self._has_stars = is_rated.sum() >= _FEWEST_FOR_A_TASK
        self._bought, self._is_rated = (
            torch.from_numpy(bought * 1.0).float(),
            torch.tensor(is_rated),
        )
        usual = stars[is_rated].mean() if self._has_stars else 0
        self._stars = torch.from_numpy(np.where(is_rated, stars - usual, np.float32(0)))
        self._weights = [each.requires_grad_() for each in _layers(start)]
        self._averages = _layers(start)
        self._moments = [[torch.zeros_like(each) for each in self._averages] for _ in range(2)]
        self._steps = [torch.zeros(()) for _ in self._averages]

    def network(self) -> Network:
        layers = (each.numpy().copy() for each in self._averages)
        return Network(self._scaling, self._signals, *layers)

    def study(self, at: Ints, rate: float) -> None:
        for batch in self._batches(at):
            loss = self._losses(self._weights, batch, self._scaled(batch)).mean()
            loss += _RETURNING_DECAY / len(at) * self._weights[2][:, Task.RETURNING].square().sum()
            gradients = list(torch.autograd.grad(loss, self._weights))
            with torch.no_grad():
                # The optimiser's class would import torch's compiler, which takes seconds.
                adamw(
                    self._weights,
                    gradients,
                    self._moments[0],
                    self._moments[1],
                    [],
                    self._steps,
                    fused=True,
                    amsgrad=False,
                    beta1=0.9,
                    beta2=0.999,
                    lr=rate,
                    weight_decay=self._settings.weight_decay,
                    eps=1e-8,
                    maximize=False,
                )
                for average, weights in zip(self._averages, self._weights, strict=True):
                    average.lerp_(weights, _AVERAGING)

    def losses(self, networks: Sequence[Network], at: Ints) -> Floats:
        """By network and lesson."""
        layers, parts = [_layers(network) for network in networks], []
        with torch.no_grad():
            for batch in torch.split(torch.tensor(at), _BATCH):
                features = self._scaled(batch)
                parts.append(torch.stack([self._losses(each, batch, features) for each in layers]))
        return np.asarray(torch.cat(parts, dim=1).numpy())

    def _batches(self, at: Ints) -> Iterator[torch.Tensor]:
        for _ in range(-(-_FEWEST_BATCHES * _BATCH // max(len(at), 10 * _BATCH))):
            yield from torch.split(torch.from_numpy(self._random.permutation(at)), _BATCH)

    def _scaled(self, at: torch.Tensor) -> torch.Tensor:
        return torch.from_numpy(self._scaling(self._features[at.numpy()]))

    def _losses(
        self, layers: list[torch.Tensor], at: torch.Tensor, features: torch.Tensor
    ) -> torch.Tensor:
        hidden, hidden_biases, outputs, output_biases = layers
        units = torch.addmm(hidden_biases, features.flatten(0, 1), hidden).relu_()
        tasks = torch.addmm(output_biases, units, outputs).view(len(at), -1, len(Task)).unbind(2)
        logits = tasks[Task.NEXT] + self._is_returning[at] * tasks[Task.RETURNING]
        losses = -(logits + self._log_counts[at]).log_softmax(1)[:, 0]
        if self._has_purchases:
            losses = losses + _SIDE_TASK * functional.binary_cross_entropy_with_logits(
                tasks[Task.PURCHASE][:, 0], self._bought[at], reduction="none"
            )
        if self._has_stars:
            errors = (tasks[Task.STARS][:, 0] - self._stars[at]) * self._is_rated[at]
            losses = losses + _SIDE_TASK * errors.square()
        return losses


def _gains(pupil: _Pupil, network: Network, lessons: Lessons, at: Ints) -> dict[str, float]:
    """A paired test for each signal, whose features are held at their means."""
    names = list(dict.fromkeys(lessons.signals[:-1].tolist()))
    without = [
        replace(network, hidden=network.hidden * (lessons.signals != name)[:, None])
        for name in names
    ]
    losses = pupil.losses([network, *without], at)
    gaps = losses[1:] - losses[0]
    gains = gaps.mean(axis=1) / (gaps.std(axis=1) / np.sqrt(len(at)) + 1e-9)
    return dict(zip(names, gains.tolist(), strict=True))


def _scaling(lessons: Lessons, at: Ints) -> Scaling:
    features = lessons.features[at][lessons.counts[at] > 0]
    units = features.mean(axis=0, dtype=float).astype(np.float32) + np.float32(1e-6)
    logs = np.log1p(features / units)
    varies = np.ptp(logs, axis=0) > 1e-3
    # A feature that is nearly always 0 would otherwise be blown up when it is not.
    spreads = np.maximum(logs.std(axis=0, dtype=float), np.ptp(logs, axis=0) / 10) + 1e-6
    scaled = logs.mean(axis=0, dtype=float), varies / spreads
    return Scaling(features.max(axis=0), units, *(each.astype(np.float32) for each in scaled))


def _untaught(scaling: Scaling, signals: Array, units: int) -> Network:
    """A task that the data lacks keeps its outputs of 0, and so moves no score."""
    random, features = np.random.default_rng(0), len(scaling.units)
    hidden = random.uniform(-1, 1, (features + 1, units)) / np.sqrt(features)
    outputs = np.zeros((units + 1, len(Task)))
    outputs[:-1, Task.NEXT] = random.uniform(-1, 1, units) / np.sqrt(units)
    layers = hidden[:-1], hidden[-1], outputs[:-1], outputs[-1]
    return Network(scaling, signals, *(each.astype(np.float32) for each in layers))


def _layers(network: Network) -> list[torch.Tensor]:
    layers = network.hidden, network.hidden_biases, network.outputs, network.output_biases
    return [torch.tensor(each) for each in layers]
