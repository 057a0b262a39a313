"""How well stars are predicted for ratings that came later."""

import numpy as np

from core.arrays import Array
from recommend.stars.fitting import fit_ratings
from recommend.stars.model import Method, RatingModel
from recommend.stars.ratings import latest_ratings
from recommend.steps import cut
from runs.scoring import mean, root_mean_square
from search.neighbours import Scores

METHODS = {"SVD and KNN": Method.BOTH, "SVD alone": Method.SVD, "KNN alone": Method.KNN}
_MOST_CASES = 2000
_FEWEST_CASES = 30


def star_errors(subject: str, model: RatingModel, earlier: Array, later: Array) -> dict[str, float]:
    """`model` is fitted on the earlier steps. Shoppers and items that are new to it count too."""
    cases = latest_ratings(later)
    if len(cases.stars) < _FEWEST_CASES or np.isnan(earlier["stars"]).all():
        return {}
    cases = cases.at(np.sort(np.random.default_rng(0).permutation(len(cases.stars))[:_MOST_CASES]))
    shoppers, firsts = np.unique(cases.shoppers, return_index=True)
    known = latest_ratings(earlier[np.isin(earlier["shopper"], shoppers)])
    bounds = known.shoppers.searchsorted(shoppers[1:])
    histories = map(Scores, np.split(known.items, bounds), np.split(known.stars, bounds))
    asked = list(zip(histories, np.split(cases.items, firsts[1:]), strict=True))
    errors = {
        name: np.concatenate([model.predict(*each, method) for each in asked]) - cases.stars
        for name, method in METHODS.items()
    } | {"the mean rating": model.mean - cases.stars}
    return {
        f"{measure} of {subject} stars, by {name}": of(np.abs(each))
        for measure, of in (("RMSE", root_mean_square), ("MAE", mean))
        for name, each in errors.items()
    }


def shop_star_errors(shop_steps: Array) -> dict[str, float]:
    earlier, later = cut(shop_steps)
    return star_errors("shop", fit_ratings(earlier), earlier, later)
