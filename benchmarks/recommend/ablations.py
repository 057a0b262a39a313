"""What each signal adds, and the particle swarm beside random search.

The ranker learns once with every signal, and once without each one or each family. All are scored
on the same shoppers, so the tests are paired. The tables are the same for all, and fitted once.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.stats import ttest_rel
from threadpoolctl import threadpool_limits

from benchmarks.figures import Figure
from benchmarks.recommend.protocols import last_left_out
from benchmarks.recommend.shopping import DATA_SETS
from benchmarks.recommend.store import Store
from core.arrays import Array, Floats
from recommend.loading import load_behaviour
from recommend.ranker.cases import Cases
from recommend.ranker.interests import INTEREST, interests_of
from recommend.ranker.learning import Learner
from recommend.ranker.past import Catalog
from recommend.ranker.settings import RecommendSettings
from recommend.ranker.signals import SIGNALS
from recommend.ranker.swarm import Budget, particle_swarm, random_search
from recommend.ranker.tables import Tables
from recommend.ranker.trial import gains, scores_for
from recommend.training import RecommendTrainer

# Signals that can stand in for each other, by a part of their names.
_FAMILIES = {
    "all of succession": ("follows", "precedes", "link"),
    "all of text": ("text", "link", "brand", "category"),
    "all of sales and age": ("sales", "age"),
}
_SEEDS = 10


class _Learner(Learner):
    fitted: dict[int, Tables] = {}

    def _tables(self, steps: Array) -> Tables:
        if len(steps) not in self.fitted:
            self.fitted[len(steps)] = super()._tables(steps)
        return self.fitted[len(steps)]


def measure(data: str, _part: str) -> Iterator[Figure]:
    store = Store(last_left_out(DATA_SETS[data]()))
    steps, catalog = load_behaviour().steps, RecommendTrainer().products
    with threadpool_limits(1):
        yield from _searches(data.title(), steps, catalog)
        yield from _ablations(data.title(), steps, catalog, _test_cases(store))


def _searches(label: str, steps: Array, catalog: Catalog) -> Iterator[Figure]:
    """Each searches on half of the validation cases."""
    settings = RecommendSettings()
    learner = _Learner(catalog, settings)
    tuner = learner.tuner(*next(learner.held_out(steps)))
    is_searched = np.arange(len(tuner)) % 2 == 0
    budget = Budget(settings.tuning_tries, settings.tuning_seconds)
    swarm, random = (
        np.mean(
            [
                tuner.gains(tuner.only(is_searched).searched(budget, search, seed))
                for seed in range(_SEEDS)
            ],
            axis=0,
        )
        for search in (particle_swarm, random_search)
    )
    for name, part in (("the cases searched", is_searched), ("other cases", ~is_searched)):
        yield Figure(
            f"{label}, the swarm's objective on {name}, p = {_p(swarm[part], random[part]):.3f}",
            float(swarm[part].mean()),
            f"random search, also {budget.tries} tries",
            float(random[part].mean()),
            is_judged=False,
        )


def _ablations(label: str, steps: Array, catalog: Catalog, cases: Cases) -> Iterator[Figure]:
    def scored(left_out: str) -> Floats:
        learner = _Learner(catalog, replace(RecommendSettings(), left_out=left_out))
        learner.learn(steps)
        learner.learn_more([])
        recommender, found = learner.recommender(steps), []
        for some, shoppers in cases.in_batches(recommender, catalog.goods):
            ids, targets = recommender.candidates(shoppers), some.targets["item"]
            found.append(gains(ids, scores_for(recommender, some, shoppers, ids), targets))
        return np.concatenate(found)

    names = [each.name for each in SIGNALS]
    families = {
        family: " ".join(name for name in names if any(part in name for part in parts))
        for family, parts in _FAMILIES.items()
    }
    whole = scored("")
    for name, left_out in (dict(zip(names, names, strict=True)) | families).items():
        without = scored(left_out)
        yield Figure(
            f"{label}, NDCG@10 without {name}, p = {_p(without, whole):.3f}",
            float(without.mean()),
            "every signal",
            float(whole.mean()),
            is_judged=False,
        )


def _test_cases(store: Store) -> Cases:
    interests = [interests_of(history.steps) for history in store.histories]
    lengths, targets = np.array(list(map(len, interests))), np.zeros(len(interests), INTEREST)
    targets["item"] = store.target_ids
    is_returning = np.zeros(len(targets), bool)
    return Cases(np.concatenate(interests), lengths.cumsum(), lengths, targets, is_returning, False)


def _p(ours: Floats, theirs: Floats) -> float:
    return float(ttest_rel(ours, theirs).pvalue) if (ours != theirs).any() else 1
