"""Fit on what shoppers did before a time cut, and predict what they did next."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.arrays import Floats, best_first
from recommend.collaborative.fitting import Behaviour, fit_recommender, latest_ratings
from recommend.collaborative.ratings import RatingModel
from recommend.collaborative.recommender import History, history_of
from recommend.collaborative.settings import RecommendSettings
from runs.scoring import Metric, Trial, mean, root_mean_square
from search.neighbours import Scores, SparseRows

_HELD_OUT_SHARE = 0.1
_MOST_SHOPPERS = 2000
_FEWEST_CASES = 30
_POPULAR = 200


def next_product_trial(
    behaviour: Behaviour, similar: SparseRows, settings: RecommendSettings
) -> Trial | None:
    (earlier, later), shops = _cut(behaviour.products), _cut(behaviour.shops)
    targets = _next_new_products(earlier, later)
    if len(targets) < _FEWEST_CASES:
        return None
    recommender = fit_recommender(Behaviour(earlier, shops[0]), settings)
    popularity = np.bincount(earlier.drop_duplicates(["shopper", "item"])["item"]).astype(float)
    best_sellers, trending = (
        best_first(popularity, _POPULAR),
        best_first(recommender.trend, _POPULAR),
    )

    ours, baseline = [], []
    for shopper, history in _histories(earlier, targets.index):
        seen = history.products.ids
        leads = recommender.leads(history, similar)
        ids = np.setdiff1d(np.union1d(leads.ids, trending), seen)
        ours.append(_gain(Scores(ids, recommender.scores(history, leads, ids)), targets[shopper]))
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
            **_star_errors("product", recommender.product_ratings, earlier, later, settings),
            **_star_errors("shop", recommender.shop_ratings, *shops, settings),
        },
    )


def _cut(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    cut = len(rows) - int(len(rows) * _HELD_OUT_SHARE)
    return rows.iloc[:cut], rows.iloc[cut:]


def _next_new_products(earlier: pd.DataFrame, later: pd.DataFrame) -> pd.Series:
    later = later[later.shopper.isin(earlier.shopper)]
    known = earlier[earlier.shopper.isin(later.shopper)]
    pairs = pd.concat([known, later], keys=[False, True]).drop_duplicates(["shopper", "item"])
    firsts = pairs[pairs.index.get_level_values(0)].drop_duplicates("shopper")
    return firsts.sample(min(len(firsts), _MOST_SHOPPERS), random_state=0).set_index("shopper")[
        "item"
    ]


def _histories(rows: pd.DataFrame, shoppers: pd.Index) -> Iterator[tuple[int, History]]:
    rows = rows[rows.shopper.isin(shoppers)]
    columns = rows["item"].to_numpy(), rows.strength.to_numpy(), rows.stars.to_numpy()
    for shopper, positions in rows.groupby("shopper").indices.items():
        items, strengths, stars = (column[positions] for column in columns)
        rated = ~np.isnan(stars)
        newest_first = zip(items[::-1].tolist(), strengths[::-1].tolist(), strict=True)
        ratings = dict(zip(items[rated].tolist(), stars[rated].tolist(), strict=True))
        yield shopper, history_of(newest_first, ratings, {})


def _gain(candidates: Scores, target: int) -> float:
    """Equal scores count against the target."""
    own = candidates.values[candidates.ids == target]
    rank = np.count_nonzero(candidates.values >= own[0]) if len(own) else np.inf
    return float(1 / np.log2(rank + 1)) if rank <= 10 else 0.0


def _star_errors(
    subject: str,
    model: RatingModel,
    earlier: pd.DataFrame,
    later: pd.DataFrame,
    settings: RecommendSettings,
) -> dict[str, float]:
    earlier, later = latest_ratings(earlier), latest_ratings(later)
    later = later[later.shopper.isin(earlier.shopper)].tail(_MOST_SHOPPERS)
    if len(later) < _FEWEST_CASES:
        return {}
    items, stars = later["item"].to_numpy(), later.stars.to_numpy()
    positions = later.groupby("shopper").indices
    predicted: Floats = np.zeros(len(later))
    for shopper, history in _histories(earlier, later.shopper):
        own = positions[shopper]
        predicted[own] = model.predict(history.ratings, items[own], settings)
    return {
        f"RMSE of {subject} stars, by SVD and KNN": root_mean_square(predicted - stars),
        f"RMSE of {subject} stars, by the mean rating": root_mean_square(model.mean - stars),
    }
