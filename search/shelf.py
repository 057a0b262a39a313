"""What ranking needs to know about every product, in arrays by product id."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from catalog.categories import Tree, category_tree
from catalog.models import Offer
from core.arrays import Array, Floats, Ints, Mask, look_up

# Named as the fields of Product. A price of 0 means not for sale, a category of 0 means none.
ROW = np.dtype(
    [
        ("price", "i8"),
        ("category", "i4"),
        ("in_stock", "?"),
        ("saving", "f4"),
        ("rating_count", "i4"),
        ("opinion_count", "i4"),
        ("polarity_sum", "f4"),
    ]
)
FIELDS: tuple[str, ...] = ROW.names or ()


def as_rows(products: Iterable[tuple[Any, ...]]) -> tuple[Ints, Array]:
    """The ids and the ROWs of these products: each an id, then its FIELDS."""
    ids, values = [], []
    for id_, *fields in products:
        ids.append(id_)
        values.append(tuple([field or 0 for field in fields]))
    return np.array(ids, np.int64), np.array(values, ROW)


class Shelf:
    """Never changed once made, so requests on other threads can keep using it."""

    def __init__(self, rows: Array | None = None) -> None:
        self.rows = np.zeros(1, ROW) if rows is None else rows
        self._by_shop: dict[int, Ints] = {}

    def updated(self, products: Iterable[tuple[Any, ...]]) -> "Shelf":
        ids, values = as_rows(products)
        rows = np.zeros(max(len(self.rows), ids.max(initial=0) + 1), ROW)
        rows[: len(self.rows)] = self.rows
        rows[ids] = values
        return Shelf(rows)

    def in_categories(self, category_ids: Iterable[int]) -> Mask:
        return self.listed & np.isin(self.rows["category"], list(category_ids))

    def sold_by(self, shop_id: int) -> Ints:
        """Read once: a shop that starts or stops selling a product changes its card, and so us."""
        if shop_id not in self._by_shop:
            offers = Offer.objects.public().filter(shop=shop_id)
            ids = np.unique(
                np.fromiter(offers.values_list("listing__product", flat=True), np.int32)
            )
            self._by_shop[shop_id] = ids[look_up(self.listed, ids)]
        return self._by_shop[shop_id]

    @cached_property
    def listed(self) -> Mask:
        listed: Mask = self.rows["price"] > 0
        return listed

    @cached_property
    def buyable(self) -> Mask:
        buyable: Mask = self.listed & self.rows["in_stock"]
        return buyable

    @cached_property
    def usual_log_price(self) -> Floats:
        """By category id."""
        log_prices = np.log(self.rows["price"].clip(min=1))
        sums = np.bincount(self.rows["category"], log_prices)
        return np.asarray(sums / self._products_by_category.clip(min=1))

    @cached_property
    def tree(self) -> Tree:
        return category_tree(dict(enumerate(self._products_by_category.astype(int).tolist())))

    @cached_property
    def departments(self) -> Ints:
        """The top category of each product."""
        tops = np.zeros(len(self._products_by_category), np.int32)
        for branch in self.tree.branches.values():
            if branch.id < len(tops):
                tops[branch.id] = branch.trail()[0].id
        return np.asarray(tops[self.rows["category"]])

    @cached_property
    def _products_by_category(self) -> Array:
        return np.bincount(self.rows["category"], self.listed)
