"""Predicted stars on Amazon Toys, with each shopper's last rating left out."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import surprise

from benchmarks.figures import Figure
from benchmarks.recommend.protocols import Split, last_left_out
from benchmarks.recommend.shopping import toys
from benchmarks.recommend.store import Store
from core.arrays import Floats
from recommend.live import recommender_for
from recommend.stars.model import Method
from recommend.stars.trial import METHODS
from runs.scoring import mean, root_mean_square
from search.live import live_catalog

_TARGET_RMSE = 0.96


def measure() -> Iterator[Figure]:
    split = last_left_out(toys())
    truth = split.held_out.set_index("customer").rating[split.targets.index].to_numpy()
    ours = _ours(split)
    # surprise's KNN is left out: it holds several dense tables of 19,412 shoppers, 3 GB each.
    peers = {
        "surprise's SVD": _surprise(surprise.SVD(random_state=0), split),
        "surprise's baseline": _surprise(surprise.BaselineOnly(verbose=False), split),
        "the mean rating": np.full(len(truth), split.known.rows.rating.mean()),
    }
    for measure, of in (("RMSE", root_mean_square), ("MAE", mean)):
        errors = {name: of(np.abs(stars - truth)) for name, stars in (ours | peers).items()}
        for name, method in METHODS.items():
            for place, peer in enumerate(peers if method is Method.BOTH else list(peers)[:1]):
                has_target = (measure, method, place) == ("RMSE", Method.BOTH, 0)
                yield Figure(
                    f"Toys {measure} of predicted stars, {name}",
                    errors[name],
                    peer,
                    errors[peer],
                    lower_is_better=True,
                    target=_TARGET_RMSE if has_target else None,
                    is_judged=method is Method.BOTH,
                )


def _ours(split: Split) -> dict[str, Floats]:
    store = Store(split)
    if (run := store.train())["status"] != "promoted":
        raise RuntimeError(f"The recommender did not go live. {run['verdict']}")
    model = recommender_for(live_catalog.get()).ratings
    cases = list(zip(store.histories, store.target_ids[:, None], strict=True))
    return {
        name: np.concatenate([model.predict(own.ratings, target, method) for own, target in cases])
        for name, method in METHODS.items()
    }


def _surprise(algorithm: Any, split: Split) -> Floats:
    rows = split.known.rows[["customer", "product", "rating"]]
    algorithm.fit(surprise.Dataset.load_from_df(rows, surprise.Reader()).build_full_trainset())
    return np.array([algorithm.predict(*pair).est for pair in split.targets.items()])
