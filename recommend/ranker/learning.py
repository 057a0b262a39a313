"""Learns how to rank from a store's own past: the blend, the network, and their shares."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from core.arrays import Array
from recommend.ranker.cases import Cases, clicks_after, last_choices, returns_after
from recommend.ranker.interests import interests_of
from recommend.ranker.lessons import Lessons, contests, lessons_of
from recommend.ranker.network import Network, Task
from recommend.ranker.past import Catalog, Past
from recommend.ranker.recommender import BLEND_POWER, Judges, Recommender, starting_blend
from recommend.ranker.settings import Blend, RecommendSettings
from recommend.ranker.signals import SIGNALS
from recommend.ranker.signals.signal import Signal
from recommend.ranker.swarm import Budget
from recommend.ranker.tables import Tables
from recommend.ranker.tuning import BREADTH, Tuner
from recommend.steps import cut

_CASES, _RETURNING_CASES, _CLICKING_CASES = 22_000, 6000, 2000
# A small store's shoppers each give several cases, and its tables are fitted once for each.
_MOST_ROUNDS, _STEPS_IN_ALL_ROUNDS = 8, 450_000
_TUNING_CASES = 1200  # of each kind
_FEWEST_TO_TUNE = 150
# That one who comes back wants something afresh, against their going on where they left off.
_RETURNING_ODDS = 2
_BLEND_SHARES = np.array([0.02, 0.1, 0.2, 0.35, 0.5, 0.75, 1])

logger = logging.getLogger(__name__)

HeldOut = tuple[Tables, list[Cases]]


@dataclass(frozen=True)
class Findings:
    """What the run found out, for the operator."""

    lessons: int = 0
    validation_losses: Sequence[float] = ()
    gains: dict[str, float] = field(default_factory=dict)


class Learner:
    def __init__(self, catalog: Catalog, settings: RecommendSettings) -> None:
        self._catalog, self._settings = catalog, settings
        self._signals: list[Signal] = [
            s for s in SIGNALS if s.name not in settings.left_out.split()
        ]
        self._blend, self._judges = starting_blend(self._signals), Judges()
        self._network: Network | None = None
        self._lessons: list[Lessons] = []
        self.findings = Findings()

    def recommender(self, steps: Array) -> Recommender:
        """With what has been learned so far, and tables of these steps."""
        return self._with(self._tables(steps, interests_of(steps)))

    def learn(self, steps: Array) -> None:
        held_out = self.held_out(steps)
        first = list(islice(held_out, 2))
        self._blend = self._tuned(first)
        asked = np.zeros(2)
        for tables, kinds in chain((first.pop() for _ in range(len(first))), held_out):
            recommender = self._with(tables)
            for cases in kinds:
                batches = contests(recommender, self._catalog.goods, cases)
                self._lessons += [lessons_of(recommender, each) for each in batches]
                asked += np.bincount(cases.is_returning, minlength=2)
        count = sum(map(len, self._lessons))
        logger.info("%s of %s held-out products were among the candidates", count, int(asked.sum()))
        self.findings = Findings(count)
        if count >= self._settings.fewest_lessons:
            self._teach(asked)

    def learn_more(self, lessons: Sequence[Lessons]) -> None:
        """Ends the learning, on every lesson so far and on these."""
        if self._network:
            from recommend.ranker.teaching import finish

            self._lessons = [Lessons.joined([*self._lessons, *lessons])]
            self._network = finish(self._network, self._lessons.pop(), self._settings)

    def held_out(self, steps: Array) -> Iterator[HeldOut]:
        """Each set of cases comes with tables that have not seen its targets."""
        interests, (earlier, _) = interests_of(steps), cut(steps)
        returning = returns_after(steps, interests, len(earlier), _RETURNING_CASES)
        clicking = clicks_after(steps, interests, len(earlier), _CLICKING_CASES)
        if kinds := [each for each in (returning, clicking) if len(each)]:
            yield self._tables(earlier, interests_of(earlier)), kinds
        wanted = _CASES
        for _ in range(np.clip(_STEPS_IN_ALL_ROUNDS // max(len(steps), 1), 1, _MOST_ROUNDS)):
            steps, cases = last_choices(steps, interests, wanted)
            if not len(cases):
                return
            interests, wanted = interests_of(steps), wanted - len(cases)
            yield self._tables(steps, interests), [cases]

    def tuner(self, held_out: Sequence[HeldOut], part: int = 0) -> Tuner:
        """Each part has other cases."""
        some = slice(part * _TUNING_CASES, (part + 1) * _TUNING_CASES)
        batches = (
            contests(self._with(tables), self._catalog.goods, kinds[0].only(some), BREADTH)
            for tables, kinds in held_out
        )
        return Tuner(self._with(held_out[0][0]), chain.from_iterable(batches))

    def _tuned(self, held_out: Sequence[HeldOut]) -> Blend:
        if not held_out or len(tuner := self.tuner(held_out)) < _FEWEST_TO_TUNE:
            return self._blend
        return tuner.tuned(Budget(self._settings.tuning_tries, self._settings.tuning_seconds))

    def _teach(self, asked: Array) -> None:
        from recommend.ranker.teaching import teach  # torch takes a second, and 200 MB

        lessons = Lessons.joined(self._lessons)
        self._lessons = [lessons]
        taught = teach(lessons, self._settings)
        self.findings = Findings(len(lessons), taught.losses, taught.gains)
        blend = _blend_share(taught.network, lessons, taught.validation)
        logger.info(
            "After %s epochs, the network has %.0f%% of the say",
            len(taught.losses),
            100 - 100 * blend,
        )
        if blend < 1:
            # A judge speaks only of the candidates, so it counts by how often they hold its target.
            found = np.bincount(lessons.is_returning, minlength=2) / asked.clip(min=1)
            found *= 1, _RETURNING_ODDS
            self._judges = Judges(blend, *((1 - blend) * found / found.sum()).tolist())
            self._network = taught.network

    def _tables(self, steps: Array, interests: Array) -> Tables:
        past = Past(steps, interests, self._catalog, self._settings)
        # Those left out too, as others may read their tables.
        arrays = {name: array for each in SIGNALS for name, array in each.fit(past).items()}
        return Tables(arrays | {"now": np.array([past.now])})

    def _with(self, tables: Tables) -> Recommender:
        return Recommender(tables, self._signals, self._blend, self._network, self._judges)


def _blend_share(network: Network, lessons: Lessons, at: Array) -> float:
    """The share under which these lessons' targets were likeliest."""
    features, counts = lessons.features[at], lessons.counts[at]
    outputs = network(features).astype(float)
    logits = outputs[..., Task.NEXT] + lessons.is_returning[at, None] * outputs[..., Task.RETURNING]
    by_network, by_blend = (
        votes[:, 0] / (votes * counts).sum(axis=1)
        for votes in (np.exp(logits.clip(-50, 50)), (features[..., -1] + 1e-4) ** BLEND_POWER)
    )
    shares = _BLEND_SHARES[:, None]
    return float(
        _BLEND_SHARES[np.log(shares * by_blend + (1 - shares) * by_network).sum(1).argmax()]
    )
