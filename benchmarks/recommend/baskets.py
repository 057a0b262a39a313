"""What is bought together in Olist's orders, beside the best-sellers of the product's category.

The oldest 80% of orders are imported as events and trained on. The store is the 300 sellers who
sold most in them, each imported as a shop, with the catalog shuffled; other sellers' lines are
dropped. Each product of a later order that has several is one case: given that product, find the
order's other products in the whole catalog. HR@10 is the share of cases with any of them in the
first ten, and NDCG@10 counts them all. A case with a short or empty list still counts.

Both lists are as shoppers see them, after the hybrid score and the rules of all lists. The strict
one is the product page's; the one with the back-off is that of a stranger's cart which holds the
product. The peers rank by orders in the training data, with ties in the shuffled order.

`basket_settings.py` prints the search that chose `CartSettings`. It trains on the oldest 60%
and scores on the next 20%, so it never sees the orders that are scored here.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.commands import load, product_ids, train
from benchmarks.datasets.olist import olist_catalog, olist_purchases
from benchmarks.figures import Figure
from recommend.cart import CartSettings, Line, Suggestions
from recommend.companions import bought_with
from recommend.hybrid import Ranking
from recommend.lists import Lists
from recommend.steps import NO_HISTORY
from shops.models import Shop

_SELLERS = 300
_VALIDATION_FROM, _TEST_FROM = 0.6, 0.8
_GAINS = 1 / np.log2(np.arange(2, 12))
_GRID = {"unpaired": (0.001, 0.01), "sales_power": (0.25, 0.5, 1), "same_shop": (3, 30, 300)}

Suggest = Callable[[int], Sequence[int]]


class Case(NamedTuple):
    given: int
    others: set[int]


def measure() -> Iterator[Figure]:
    catalog, purchases = _open_store()
    known = _learn(purchases[purchases.age < _TEST_FROM])
    cases = _cases(purchases[purchases.age >= _TEST_FROM])
    lists = Lists(NO_HISTORY)

    def strict(id_: int) -> list[int]:
        return _ids(bought_with(lists, id_, limit=10))

    by_category = _scores(_best_sellers(catalog, known, "category"), cases)
    by_shop = _scores(_best_sellers(catalog, known, "shop"), cases)
    in_cart = _scores(_in_cart(catalog, CartSettings()), cases)
    for name, value in _scores(strict, cases).items():
        subject = f"Olist {name}, {len(cases):,} cases"
        peer = "category best-sellers", by_category[name]
        yield Figure(f"{subject}, frequently bought together", value, *peer, is_judged=False)
        subject += ", with the back-off"
        yield Figure(subject, in_cart[name], *peer)
        yield Figure(subject, in_cart[name], "shop best-sellers", by_shop[name], is_judged=False)

    listed = [case for case in cases if strict(case.given)]
    yield Figure(
        f"Olist HR@10, frequently bought together, the {len(listed):,} cases where it is shown",
        _scores(strict, listed)["HR@10"],
        "category best-sellers",
        _scores(_best_sellers(catalog, known, "category"), listed)["HR@10"],
    )


def search_settings() -> None:
    catalog, purchases = _open_store()
    _learn(purchases[purchases.age < _VALIDATION_FROM])
    cases = _cases(purchases[purchases.age.between(_VALIDATION_FROM, _TEST_FROM, "left")])
    for values in product(*_GRID.values()):
        chosen = dict(zip(_GRID, values, strict=True))
        print(chosen, _scores(_in_cart(catalog, CartSettings(**chosen)), cases), flush=True)


def _open_store() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The catalog by product id, and the purchases. Their `age` is the share of earlier orders."""
    purchases = olist_purchases()
    orders = pd.factorize(purchases.order)[0]
    purchases["age"] = orders / (orders.max() + 1)
    largest = purchases[purchases.age < _TEST_FROM].shop.value_counts().index[:_SELLERS]
    purchases = purchases[purchases.shop.isin(largest)]
    catalog, ids = olist_catalog(purchases), dict[str, int]()
    for shop, rows in catalog.groupby("shop", sort=False):
        load("catalog", rows.drop(columns="shop"), shop=str(shop))
    for slug in largest:
        ids |= product_ids(slug)
    if len(set(ids.values())) < len(ids):
        raise RuntimeError("Different products were merged.")
    return catalog.set_index(catalog.sku.map(ids)), purchases.assign(id=purchases.sku.map(ids))


def _learn(known: pd.DataFrame) -> pd.DataFrame:
    load("events", known[["customer", "shop", "sku", "time", "event", "order"]])
    if (status := train("search", "recommend")["recommend"]["status"]) != "promoted":
        raise RuntimeError(f"The recommender is not live: {status}.")
    return known


def _cases(later: pd.DataFrame) -> list[Case]:
    orders = later.groupby("order").id.agg(set)
    return [Case(id_, ids - {id_}) for ids in orders if len(ids) > 1 for id_ in ids]


def _in_cart(catalog: pd.DataFrame, settings: CartSettings) -> Suggest:
    lists = Lists(NO_HISTORY)
    shop_ids = catalog.shop.map(dict(Shop.objects.values_list("slug", "id"))).to_dict()
    return lambda id_: _ids(
        Suggestions(lists, [Line(id_, shop_ids[id_])], {}, settings).ranking(limit=10)
    )


def _best_sellers(catalog: pd.DataFrame, known: pd.DataFrame, column: str) -> Suggest:
    sold = known.id.value_counts().reindex(catalog.index, fill_value=0).to_numpy()
    ordered = catalog[column].iloc[np.argsort(-sold, kind="stable")]
    best = {name: rows.index[:11].tolist() for name, rows in ordered.groupby(ordered)}
    return lambda id_: [each for each in best[ordered[id_]] if each != id_][:10]


def _ids(ranking: Ranking) -> list[int]:
    return [entry.product_id for entry in ranking.entries]


def _scores(suggest: Suggest, cases: Sequence[Case]) -> dict[str, float]:
    listed = cache(suggest)
    gains = np.array(
        [
            sum(_GAINS[at] for at, id_ in enumerate(listed(given)) if id_ in others)
            / _GAINS[: len(others)].sum()
            for given, others in cases
        ]
    )
    return {"HR@10": float(np.mean(gains > 0)), "NDCG@10": float(gains.mean())}
