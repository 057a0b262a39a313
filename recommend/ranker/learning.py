"""Learns how to rank from a store's own past: the blend, the network, and their shares."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from core.arrays import Array
from recommend.ranker.cases import Cases, cases_after, last_choices
from recommend.ranker.lessons import LessonBook, Lessons, contests, lessons_of
from recommend.ranker.network import Network, Task
from recommend.ranker.past import Catalog, Past
from recommend.ranker.recommender import BLEND_POWER, Judges, Recommender, starting_blend
from recommend.ranker.settings import RecommendSettings
from recommend.ranker.signals import SIGNALS
from recommend.ranker.signals.signal import Signal
from recommend.ranker.swarm import Budget
from recommend.ranker.tables import Tables
from recommend.ranker.tuning import BREADTH, Tuner
from recommend.steps import cut

_CASES, _RETURNING_CASES, _CLICKING_CASES = 22_000, 6000, 2000
# A small store's shoppers each give several cases, and its tables are fitted once for each.
_MOST_ROUNDS, _STEPS_IN_ALL_ROUNDS = 8, 450_000
# So a small store is quick to train, and a large one's lessons fit in memory.
_STEPS_PER_LESSON, _ENOUGH_LESSONS, _MOST_LESSONS = 14, (3000, 11_000), 16_000
_CASES_AT_A_TIME = 1000
_TUNING_CASES = 2400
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
        self._book = LessonBook(_MOST_LESSONS)
        self.findings = Findings()

    def recommender(self, steps: Array) -> Recommender:
        """With what has been learned so far, and tables of these steps."""
        return self._with(self._tables(steps))

    def learn(self, steps: Array) -> None:
        enough = int(np.clip(len(steps) // _STEPS_PER_LESSON, *_ENOUGH_LESSONS))
        asked, is_tuned = np.zeros(2), False
        for tables, kinds in self.held_out(steps):
            is_tuned = is_tuned or self._tune(tables, kinds)
            for cases in kinds:
                # Cases after the cut leave room for those of the whole past.
                most = len(self._book) + enough // 4 if cases.is_after_cut else enough
                asked += self._take_down(self._with(tables), cases, most)
            del tables  # before the next are fitted
            if len(self._book) >= enough:
                break
        count = len(self._book)
        logger.info("%s of %s held-out products were among the candidates", count, int(asked.sum()))
        self.findings = Findings(count)
        if count >= self._settings.fewest_lessons:
            self._teach(asked)

    def learn_more(self, lessons: Sequence[Lessons]) -> None:
        """Ends the learning, on every lesson so far and on these."""
        if self._network:
            from recommend.ranker.teaching import finish

            for each in lessons:
                self._book.add(each)
            self._network = finish(self._network, self._book.lessons(), self._settings)
        self._book = LessonBook(0)

    def held_out(self, steps: Array) -> Iterator[HeldOut]:
        """Each set of cases comes with tables that have not seen its targets."""
        earlier, _ = cut(steps)
        kinds = cases_after(steps, len(earlier), _RETURNING_CASES, _CLICKING_CASES)
        if kinds := [each for each in kinds if len(each)]:
            yield self._tables(earlier), kinds
        wanted = _CASES
        for _ in range(np.clip(_STEPS_IN_ALL_ROUNDS // max(len(steps), 1), 1, _MOST_ROUNDS)):
            steps, cases = last_choices(steps, wanted)
            if not len(cases):
                return
            wanted -= len(cases)
            yield self._tables(steps), [cases]

    def tuner(self, tables: Tables, kinds: Sequence[Cases]) -> Tuner:
        recommender, some = self._with(tables), slice(_TUNING_CASES // len(kinds))
        batches = (
            contests(recommender, self._catalog.goods, cases.only(some), BREADTH) for cases in kinds
        )
        return Tuner(recommender, chain.from_iterable(batches))

    def _tune(self, tables: Tables, kinds: Sequence[Cases]) -> bool:
        """Whether there were enough cases."""
        if len(tuner := self.tuner(tables, kinds)) < _FEWEST_TO_TUNE:
            return False
        settings = self._settings
        self._blend = tuner.tuned(Budget(settings.tuning_tries, settings.tuning_seconds))
        return True

    def _take_down(self, recommender: Recommender, cases: Cases, most: int) -> Array:
        """Adds lessons until there are `most`, and counts the cases that it took, by kind."""
        start = 0
        while start < len(cases) and len(self._book) < most:
            some = cases.only(slice(start, start + _CASES_AT_A_TIME))
            for batch in contests(recommender, self._catalog.goods, some):
                self._book.add(lessons_of(recommender, batch))
            start += len(some)
        return np.bincount(cases.is_returning[:start], minlength=2)

    def _teach(self, asked: Array) -> None:
        from recommend.ranker.teaching import teach  # torch takes a second, and 200 MB

        lessons = self._book.lessons()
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

    def _tables(self, steps: Array) -> Tables:
        past = Past(steps, self._catalog, self._settings)
        # Those left out too, as others may read their tables.
        arrays = {name: array for each in SIGNALS for name, array in each.fit(past).items()}
        return Tables(arrays | {"now": np.array([past.now]), "shopper_counts": past.counts})

    def _with(self, tables: Tables) -> Recommender:
        return Recommender(tables, self._signals, self._blend, self._network, self._judges)


def _blend_share(network: Network, lessons: Lessons, at: Array) -> float:
    """The share under which these lessons' targets were likeliest."""
    features, counts = lessons.features[at], lessons.counts[at]
    outputs = np.concatenate([network(each) for each in np.array_split(features, 20)], dtype=float)
    logits = outputs[..., Task.NEXT] + lessons.is_returning[at, None] * outputs[..., Task.RETURNING]
    by_network, by_blend = (
        votes[:, 0] / (votes * counts).sum(axis=1)
        for votes in (np.exp(logits.clip(-50, 50)), (features[..., -1] + 1e-4) ** BLEND_POWER)
    )
    shares = _BLEND_SHARES[:, None]
    return float(
        _BLEND_SHARES[np.log(shares * by_blend + (1 - shares) * by_network).sum(1).argmax()]
    )
