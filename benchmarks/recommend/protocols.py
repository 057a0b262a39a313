"""The ways to hold rows out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from benchmarks.recommend.shopping import Shopping
from core.arrays import Ints

SMALL_STORE_EVENTS = 500
_SMALL_STORE_PRODUCTS = 200
_NEW_SHARE = 0.1


@dataclass(frozen=True)
class Split:
    """Every customer who has a held-out row has a known one."""

    known: Shopping
    held_out: pd.DataFrame

    @cached_property
    def targets(self) -> pd.Series:
        """By customer, the product to predict. Every list of answers is in this order."""
        return self.held_out.groupby("customer")["product"].first()

    @cached_property
    def seen(self) -> list[Ints]:
        return self._products_in(self.known.rows)

    @cached_property
    def later(self) -> list[Ints]:
        return self._products_in(self.held_out)

    def sampled(self, customers: int) -> "Split":
        some = self.targets.sample(min(customers, len(self.targets)), random_state=0).index
        return replace(self, held_out=self.held_out[self.held_out.customer.isin(some)])

    def _products_in(self, rows: pd.DataFrame) -> list[Ints]:
        positions, products = rows.groupby("customer").indices, rows["product"].to_numpy()
        return [products[positions[customer]] for customer in self.targets.index]


Protocol = Callable[[Shopping], Split]


def last_left_out(shopping: Shopping) -> Split:
    """Of each customer who has a row before it."""
    rows = shopping.rows
    is_last = rows.duplicated("customer") & ~rows.duplicated("customer", keep="last")
    return Split(replace(shopping, rows=rows[~is_last]), rows[is_last])


def same_day_shuffled(shopping: Shopping) -> Split:
    rows = shopping.rows.sample(frac=1, random_state=0)
    rows = rows.sort_values(["customer", "time"], kind="stable")
    return last_left_out(replace(shopping, rows=rows))


def time_cut(shopping: Shopping) -> Split:
    """The newest tenth, of customers who have a row before it."""
    rows = shopping.rows
    is_known = rows.time < rows.time.quantile(0.9)
    known, later = rows[is_known], rows[~is_known]
    return Split(replace(shopping, rows=known), later[later.customer.isin(known.customer)])


def new_products(shopping: Shopping) -> Split:
    """A tenth of the products lose every row. The targets are the last rows that are of those."""
    new = products_made_new(shopping)
    split = last_left_out(shopping)
    rows, last = split.known.rows, split.held_out
    known = rows[~rows["product"].isin(new)]
    is_target = last["product"].isin(new) & last.customer.isin(known.customer)
    return Split(replace(shopping, rows=known), last[is_target])


def products_made_new(shopping: Shopping) -> Ints:
    size = len(shopping.catalog)
    return np.random.default_rng(0).permutation(size)[: round(_NEW_SHARE * size)]


def small_store(shopping: Shopping, seed: int) -> Split:
    """Some products of one category, and customers of those until the known rows fill the store.

    The catalog is drawn before the customers, so being in it says nothing of being a target.
    """
    chance = np.random.default_rng(seed)
    categories = shopping.catalog.category.str.split(" > ").str[:3].str.join(" > ")
    sizes = categories.value_counts().sort_index()
    for category in chance.permutation(sizes.index[sizes >= _SMALL_STORE_PRODUCTS]):
        own = np.flatnonzero(categories == category)
        products = chance.choice(own, _SMALL_STORE_PRODUCTS, replace=False)
        rows = shopping.rows[shopping.rows["product"].isin(products)]
        counts = rows.customer.value_counts().sort_index()
        known = (counts[counts >= 3] - 1).sample(frac=1, random_state=seed).cumsum()
        if len(known) and known.max() >= SMALL_STORE_EVENTS:
            rows = rows[rows.customer.isin(known.index[known <= SMALL_STORE_EVENTS])]
            rows = rows.assign(product=pd.Index(products).get_indexer(rows["product"]))
            catalog = shopping.catalog.iloc[products].reset_index(drop=True)
            return last_left_out(Shopping(catalog, rows))
    raise ValueError("No category has enough returning customers.")
