"""Amazon Toys, with each shopper's last rating left out."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from accounts.models import User
from benchmarks.commands import export, load, product_ids, train
from benchmarks.datasets.toys import SHOP, toy_catalog, toy_ratings
from benchmarks.figures import Figure
from core.bulk import batches
from recommend.history import shopper_histories
from recommend.live import live_recommender
from runs.scoring import root_mean_square


def measure() -> Iterator[Figure]:
    # The data has no prices, and made-up ones would only be noise in the hybrid score.
    load("catalog", toy_catalog().assign(price="1.00"), shop=SHOP)
    ratings = toy_ratings()
    ratings["product_id"] = ratings.sku.map(product_ids(SHOP))
    is_last = ~ratings.duplicated("customer", keep="last")
    known, last = ratings[~is_last], ratings[is_last].set_index("customer")
    load("reviews", known.drop(columns="product_id"))
    train("search", "recommend")

    shown = export("recommendations", "--top", 10).astype({"product_id": int})
    ours = _ranks(shown.groupby("customer").product_id.agg(list).to_dict(), last)
    popular = _ranks(_most_popular(known), last)
    for name, gain in (("NDCG@10", lambda rank: 1 / np.log2(rank + 1)), ("HR@10", np.isfinite)):
        yield Figure(
            f"Toys {name} of the list that shoppers see",
            float(gain(ours).mean()),
            "most popular",
            float(gain(popular).mean()),
        )
    yield Figure(
        "Toys RMSE of predicted stars, SVD and KNN",
        root_mean_square(_predicted_stars(last) - last.rating),
        "the mean rating",
        root_mean_square(known.rating.mean() - last.rating),
        lower_is_better=True,
    )


def _ranks(lists: Mapping[str, Sequence[int]], last: pd.DataFrame) -> pd.Series:
    """Where each shopper's last product stands in their list; infinite if it is not there."""
    return pd.Series(
        own.index(target) + 1 if target in (own := lists.get(customer, ())) else np.inf
        for customer, target in last.product_id.items()
    )


def _most_popular(known: pd.DataFrame) -> dict[str, list[int]]:
    order = known.product_id.value_counts().index.tolist()
    return {
        customer: [id_ for id_ in order[: 10 + len(seen)] if id_ not in seen][:10]
        for customer, seen in known.groupby("customer").product_id.agg(set).items()
    }


def _predicted_stars(last: pd.DataFrame) -> pd.Series:
    recommender = live_recommender.get()
    if recommender is None:
        raise RuntimeError("The recommender was held back.")
    customers = dict(User.objects.values_list("id", "reference"))
    targets = last.product_id.to_dict()
    stars = {}
    for ids in batches(customers, 1000):
        for id_, history in shopper_histories(ids).items():
            target = np.array([targets[customers[id_]]])
            (stars[customers[id_]],) = recommender.ratings.predict(history.ratings, target)
    return pd.Series(stars)
