"""What ranking and filtering need to know about every product, in arrays by product id."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from catalog.categories.tree import CategoryRow, Tree, category_rows, tree_of
from catalog.models import Offer
from core.arrays import Array, Floats, Ints, Mask, look_up
from search.links import Links, Pairs
from shops.models import Shop

# Named as the fields of Product. A price of 0 means not for sale, a category of 0 means none.
ROW = np.dtype(
    [
        ("price", "i8"),
        ("category", "i4"),
        ("in_stock", "?"),
        ("saving", "f4"),
        ("rating_count", "i4"),
        ("rating_sum", "f4"),
        ("opinion_count", "i4"),
        ("polarity_sum", "f4"),
        ("shop_lean", "f4"),
    ]
)
FIELDS: tuple[str, ...] = ROW.names or ()
# Of a shop's best offer of a product. Its condition is a place in CONDITIONS.
TERMS = np.dtype([("price", "i8"), ("in_stock", "?"), ("condition", "i1")])
LARGE_CATALOG = 100_000
CONDITIONS: list[str] = Offer.Condition.values


class Seller(NamedTuple):
    id: int
    slug: str
    name: str


def as_rows(products: Iterable[tuple[Any, ...]]) -> tuple[Ints, Array]:
    """The ids and the ROWs of these products: each an id, then its FIELDS."""
    ids, values = [], []
    for id_, *fields in products:
        ids.append(id_)
        values.append(tuple([field or 0 for field in fields]))
    return np.array(ids, np.int64), np.array(values, ROW)


class Shelf:
    """Never changed once made, so requests on other threads can keep using it."""

    def __init__(
        self, rows: Array, shops: Links, settled: "Shelf | None" = None, drift: int = 0
    ) -> None:
        self.rows = rows
        self.shops = shops  # noted with their TERMS
        self._settled, self._drift = settled, drift

    @property
    def settled(self) -> "Shelf":
        """For what is dear to work out and slow to change, such as the most popular products.

        In a large catalog it is an earlier shelf, until one product in a thousand has changed.
        """
        return self._settled or self

    def updated(self, products: Iterable[tuple[Any, ...]], offers: Pairs) -> "Shelf":
        ids, values = as_rows(products)
        rows = np.zeros(max(len(self.rows), ids.max(initial=0) + 1), ROW)
        rows.view(np.uint8)[: self.rows.nbytes] = self.rows.view(np.uint8)
        rows[ids] = values
        drift, shops = self._drift + len(ids), self.shops.updated(ids, offers)
        if len(rows) > LARGE_CATALOG and drift * 1000 < len(rows):
            return Shelf(rows, shops, self.settled, drift)
        return Shelf(rows, shops)

    def in_categories(self, category_ids: Iterable[int]) -> Mask:
        wanted = np.zeros(len(self._products_by_category), bool)
        wanted[[id_ for id_ in category_ids if id_ < len(wanted)]] = True
        return self.listed & wanted[self.categories]

    # Single fields, each in one piece: picking from them is several times quicker than from rows.

    @cached_property
    def prices(self) -> Ints:
        return self.rows["price"].copy()

    @cached_property
    def categories(self) -> Ints:
        return self.rows["category"].astype(np.intp)

    @cached_property
    def stars(self) -> Floats:
        """As pages show them, to one decimal. 0 for a product that nobody has rated."""
        return np.asarray(
            (self.rows["rating_sum"] / self.rows["rating_count"].clip(min=1)).round(1)
        )

    @cached_property
    def listed(self) -> Mask:
        return self.prices > 0

    @cached_property
    def listed_ids(self) -> Ints:
        return np.flatnonzero(self.listed)

    @cached_property
    def buyable(self) -> Mask:
        buyable: Mask = self.listed & self.rows["in_stock"]
        return buyable

    @cached_property
    def usual_log_price(self) -> Floats:
        """By category id."""
        if self._settled and self.tree is self._settled.tree:
            return look_up(
                self._settled.usual_log_price, np.arange(len(self._products_by_category))
            )
        sums = np.bincount(self.categories, np.log(self.prices.clip(min=1), dtype=np.float32))
        return np.asarray(sums / self._products_by_category.clip(min=1))

    @cached_property
    def sellers(self) -> dict[int, Seller]:
        """Read once: a shop's new name or status changes its products, and so makes a new shelf."""
        approved = Shop.objects.filter(status=Shop.Status.APPROVED)
        return {row[0]: Seller(*row) for row in approved.values_list(*Seller._fields)}

    @cached_property
    def tree(self) -> Tree:
        return _tree(category_rows(), tuple(self._products_by_category.tolist()))

    @cached_property
    def ancestors(self) -> Ints:
        """By depth and category id, the category above it or itself. 0 where it is not so deep."""
        return _ancestors(self.tree, len(self._products_by_category))

    @cached_property
    def departments(self) -> Ints:
        """The top category of each product."""
        return np.asarray(self.ancestors[0][self.categories])

    @cached_property
    def _products_by_category(self) -> Array:
        return np.bincount(self.categories[self.listed], minlength=self.categories.max() + 1)


@lru_cache(maxsize=1)
def _tree(categories: tuple[CategoryRow, ...], products: tuple[int, ...]) -> Tree:
    """The same tree while only prices and stock change, so that what follows from it is kept."""
    return tree_of(categories, dict(enumerate(products)))


@lru_cache(maxsize=1)
def _ancestors(tree: Tree, width: int) -> Ints:
    trails = [(branch, branch.trail()) for branch in tree.branches.values()]
    depth = max((len(trail) for _, trail in trails), default=1)
    columns = [[0] * depth] * width
    for branch, trail in trails:
        column = [each.id for each in trail] + [0] * (depth - len(trail))
        for id_ in (branch.id, *branch.former_ids):
            if id_ < width:
                columns[id_] = column
    return np.array(columns).T
