"""Learn from what shoppers did before a time cut, and predict what they did next."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats, Ints, best_first
from recommend.ranker.cases import Cases, cases_after
from recommend.ranker.learning import Learner
from recommend.ranker.lessons import Lessons, contest, lessons_of
from recommend.ranker.recommender import Recommender, scores_of
from recommend.ranker.shoppers import Candidates, Shoppers
from recommend.ranker.tables import Goods
from recommend.stars.trial import star_errors
from recommend.steps import cut
from recommend.weights.cases import Case
from runs.scoring import Metric, Trial, mean
from search.neighbours import Scores

_MOST_RETURNING, _MOST_CLICKING = 3000, 1000
_FEWEST_CASES = 30
_POPULAR = 400


@dataclass(frozen=True)
class Tried:
    trial: Trial
    cases: list[Case]
    lessons: list[Lessons]  # the same cases, for the final model to learn from too


def next_product_trial(learner: Learner, steps: Array, goods: Goods) -> Tried | None:
    """Unless there are too few cases, the learner learns from the steps before the cut."""
    earlier, later = cut(steps)
    returning, clicking = cases_after(steps, len(earlier), _MOST_RETURNING, _MOST_CLICKING)
    if len(returning) + len(clicking) < _FEWEST_CASES:
        return None
    learner.learn(earlier)
    recommender, random = learner.recommender(earlier), np.random.default_rng(0)

    ours, baseline, cases, lessons = [], [], [], []
    popularity = recommender.tables.arrays["shopper_counts"]
    best_sellers = best_first(popularity, _POPULAR)
    for kind in (returning, clicking):
        for some, shoppers in kind.in_batches(recommender, goods):
            ids, targets = recommender.candidates(shoppers), some.targets["item"]
            scores = scores_for(recommender, some, shoppers, ids)
            ours += gains(ids, scores, targets).tolist()
            baseline += _gains_by(popularity, best_sellers, shoppers, targets).tolist()
            cases += [
                Case(Scores(row[row > 0], values[row > 0]), target)
                for row, values, target in zip(ids, scores, targets.tolist(), strict=True)
            ]
            lessons.append(lessons_of(recommender, contest(some, shoppers, ids, random)))
    outcomes = np.array(ours)
    by_kind = {
        "NDCG@10 for returning shoppers": outcomes[: len(returning)],
        "NDCG@10 after a click": outcomes[len(returning) :],
    }
    trial = Trial(
        held_out=f"the next new product of {len(ours):,} shoppers, in the newest tenth of the data",
        metric=Metric("NDCG@10", mean),
        outcomes=outcomes,
        baseline="most popular products",
        baseline_outcomes=np.array(baseline),
        other_scores={
            **{name: mean(each) for name, each in by_kind.items() if len(each) >= _FEWEST_CASES},
            "HR@10": mean(outcomes > 0),
            "baseline's HR@10": mean(np.array(baseline) > 0),
            **star_errors("product", recommender.ratings, earlier, later),
        },
    )
    return Tried(trial, cases, lessons)


def scores_for(recommender: Recommender, cases: Cases, shoppers: Shoppers, ids: Ints) -> Floats:
    votes = recommender.votes(shoppers, Candidates(shoppers, ids))
    return scores_of(votes, recommender.scales(votes, cases.is_returning))


def gains(ids: Ints, scores: Floats, targets: Ints) -> Floats:
    """NDCG@10 by case. Equal scores count against the target."""
    own = (scores * (ids == targets[:, None])).max(axis=1, keepdims=True, initial=0)
    ranks = (scores >= own).sum(axis=1).clip(min=1)
    return np.where((own[:, 0] > 0) & (ranks <= 10), 1 / np.log2(ranks + 1), 0)


def _gains_by(popularity: Floats, best: Ints, shoppers: Shoppers, targets: Ints) -> Floats:
    candidates = Candidates(shoppers, np.tile(best, (shoppers.count, 1)))
    return gains(candidates.ids, popularity[best] * ~candidates.is_among(shoppers.seen), targets)
