"""Fit on what shoppers did before a time cut, and predict what they did next."""

import numpy as np
import pandas as pd

from core.arrays import Array, best_first
from recommend.ranker.fitting import fit_recommender, frame
from recommend.ranker.settings import RecommendSettings
from recommend.stars.trial import star_errors
from recommend.steps import History, cut
from recommend.weights.cases import Case
from runs.scoring import Metric, Trial, mean
from search.neighbours import Scores, SparseRows

_HELD_OUT_SHARE = 0.1
_MOST_SHOPPERS = 2000
_FEWEST_CASES = 30
_POPULAR = 200


def next_product_trial(
    steps: Array, similar: SparseRows, settings: RecommendSettings, cases: list[Case]
) -> Trial | None:
    """It adds each shopper's leads and next product to `cases`."""
    before, after = cut(steps)
    earlier, later = frame(before), frame(after)
    targets = _next_new_products(earlier, later)
    if len(targets) < _FEWEST_CASES:
        return None
    recommender = fit_recommender(before, settings)
    popularity = np.bincount(earlier.drop_duplicates(["shopper", "item"])["item"]).astype(float)
    best_sellers, trending = (
        best_first(popularity, _POPULAR),
        best_first(recommender.trend, _POPULAR),
    )

    ours, baseline = [], []
    for shopper in targets.index:
        history = History.of(before[before["shopper"] == shopper])
        seen = history.seen
        leads = recommender.leads(history, similar)
        ids = np.setdiff1d(np.union1d(leads.ids, trending), seen)
        scores = Scores(ids, recommender.scores(history, leads, ids))
        ours.append(_gain(scores, targets[shopper]))
        cases.append(Case(scores.best(_POPULAR), targets[shopper]))
        ids = np.setdiff1d(best_sellers, seen)
        baseline.append(_gain(Scores(ids, popularity[ids]), targets[shopper]))
    return Trial(
        held_out=f"the next new product of {len(ours):,} shoppers, in the newest tenth of the data",
        metric=Metric("NDCG@10", mean),
        outcomes=np.array(ours),
        baseline="most popular products",
        baseline_outcomes=np.array(baseline),
        other_scores={
            "HR@10": mean(np.array(ours) > 0),
            "baseline's HR@10": mean(np.array(baseline) > 0),
            **star_errors("product", recommender.ratings, before, after),
        },
    )


def _next_new_products(earlier: pd.DataFrame, later: pd.DataFrame) -> pd.Series:
    later = later[later.shopper.isin(earlier.shopper)]
    known = earlier[earlier.shopper.isin(later.shopper)]
    pairs = pd.concat([known, later], keys=[False, True]).drop_duplicates(["shopper", "item"])
    firsts = pairs[pairs.index.get_level_values(0)].drop_duplicates("shopper")
    return firsts.sample(min(len(firsts), _MOST_SHOPPERS), random_state=0).set_index("shopper")[
        "item"
    ]


def _gain(candidates: Scores, target: int) -> float:
    """Equal scores count against the target."""
    own = candidates.values[candidates.ids == target]
    rank = np.count_nonzero(candidates.values >= own[0]) if len(own) else np.inf
    return float(1 / np.log2(rank + 1)) if rank <= 10 else 0.0
