"""This process's store, given a split's known rows through the public commands."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from accounts.models import User
from benchmarks.commands import export, load, product_ids, train
from benchmarks.recommend.metrics import TOP, Answer, first_ten
from benchmarks.recommend.protocols import Split
from core.arrays import Ints
from core.bulk import batches
from recommend.history import shopper_histories
from recommend.live import taste_of
from recommend.steps import History
from search.live import live_catalog
from search.neighbours import Scores

SHOP = "shop"

# From a history to scores by product id. A product that it leaves out is never recommended.
Scorer = Callable[[History], Scores]


def recommendation_score(history: History) -> Scores:
    return taste_of(history, live_catalog.get()).leads


class Store:
    """Its search model is trained; its recommender is not until `train`."""

    def __init__(self, split: Split, uploaded_later: Ints | None = None) -> None:
        self.split = split
        catalog, rows = split.known.catalog, split.known.rows
        # The data has no prices, and made-up ones would only be noise in the hybrid score.
        offers = catalog.assign(sku=catalog.index, price="1.00")
        if uploaded_later is not None:
            load("catalog", offers.drop(index=uploaded_later), shop=SHOP)
            train("search")  # with which the store has opened
        load("catalog", offers, shop=SHOP)
        rows = rows.rename(columns={"product": "sku"}).assign(shop=SHOP)
        load("reviews" if "rating" in rows else "events", rows)
        train("search")
        ids = product_ids(SHOP)
        self.product_ids: Ints = np.array([ids[str(position)] for position in catalog.index])
        if len(set(ids.values())) < len(catalog):
            raise RuntimeError("The import merged products that the data keeps apart.")
        self._positions = np.zeros(self.product_ids.max() + 1, int)
        self._positions[self.product_ids] = catalog.index

    def train(self) -> dict[str, Any]:
        """The recorded run."""
        run: dict[str, Any] = train("recommend")["recommend"]
        return run

    @property
    def target_ids(self) -> Ints:
        return np.asarray(self.product_ids[self.split.targets])

    @cached_property
    def user_ids(self) -> list[int]:
        """Of the customers who have a target."""
        ids = dict(User.objects.values_list("reference", "id"))
        return [ids[str(customer)] for customer in self.split.targets.index]

    @cached_property
    def histories(self) -> list[History]:
        found: dict[int, History] = {}
        for ids in batches(self.user_ids, 1000):
            found |= shopper_histories(ids)
        return [found[id_] for id_ in self.user_ids]

    def replayed(self) -> list[History]:
        """As each was read just after its last step, and not today."""
        return [replace(each, read_at=each.steps["time"][-1]) for each in self.histories]

    def answers(
        self, histories: Iterable[History], scorer: Scorer = recommendation_score
    ) -> list[Answer]:
        return list(map(self._first_ten, map(scorer, histories), self.split.seen))

    def shown(self) -> list[Answer]:
        """The lists that shoppers would see today, after the hybrid score and the rules."""
        rows = export("recommendations", "--top", TOP).astype(int)
        lists: dict[int, Answer] = {customer: {} for customer in self.split.targets.index}
        rows = rows[rows.customer.isin(lists)]
        products = self._positions[rows.product_id].tolist()
        for customer, product, rank in zip(rows.customer, products, rows["rank"], strict=True):
            lists[customer][product] = rank
        return list(lists.values())

    def _first_ten(self, scores: Scores, seen: Ints) -> Answer:
        products = self._positions[scores.ids]
        is_new = ~np.isin(products, seen)
        return first_ten(products[is_new], scores.values[is_new])
