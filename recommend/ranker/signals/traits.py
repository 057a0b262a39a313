"""How a candidate resembles the history: in its place among all products, its kind, its price."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Array, Floats, Ints
from recommend.ranker.shoppers import Candidates, Shoppers
from recommend.ranker.signals.signal import Signal
from recommend.ranker.tables import Goods
from recommend.steps import DAY

if TYPE_CHECKING:
    from recommend.ranker.past import Past

_ONE = 127  # factors are stored in a byte each


@dataclass(frozen=True, kw_only=True)
class Factors(Signal):
    """Item similarity by a truncated SVD."""

    factors: Callable[["Past"], Floats]

    def fit(self, past: "Past") -> dict[str, Array]:
        return {self.name: np.rint(self.factors(past) * _ONE).astype(np.int8)}

    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        own, theirs = (
            shoppers.tables.of(self.name, ids).astype(np.float32)
            for ids in (shoppers.items, candidates.ids)
        )
        cosines = np.maximum(own / _ONE**2 @ theirs.transpose(0, 2, 1), 0)
        return np.concatenate([shoppers.shares @ cosines, cosines.max(1, keepdims=True)], axis=1)


class Brand(Signal):
    def fit(self, past: "Past") -> dict[str, Array]:
        brands = np.append(past.catalog.brands, 0).astype(np.int32)
        return {
            "brands": brands,
            "stated_brands": brands * np.append(past.catalog.is_brand_stated, False),
            "brand_sales": np.bincount(brands, past.counts)[brands].astype(np.float32),
        }

    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        own, theirs = (shoppers.tables.of("brands", i) for i in (shoppers.items, candidates.ids))
        sales = shoppers.tables.of("brand_sales", candidates.ids) * (theirs > 0)
        return np.concatenate([shoppers.shares @ sameness(own, theirs), sales[:, None]], axis=1)


class Category(Signal):
    def fit(self, past: "Past") -> dict[str, Array]:
        """A product with no category is taken for one of its nearest neighbour in text."""
        goods = past.catalog.goods
        similar, categories = goods.similar, np.append(goods.categories, 0).astype(np.int32)
        owners = np.arange(len(similar.starts) - 1).repeat(np.diff(similar.starts))
        own, theirs = (categories.take(each, mode="clip") for each in (owners, similar.ids))
        at = np.flatnonzero((own == 0) & (theirs > 0) & (owners < len(goods.categories)))
        at = at[similar.values[at].argsort()]
        categories[owners[at]] = theirs[at]
        return {"categories": categories}

    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        def categories(ids: Ints) -> Ints:
            stated = shoppers.goods.categories_of(ids)
            return np.where(stated > 0, stated, shoppers.tables.of("categories", ids))

        return shoppers.shares @ sameness(categories(shoppers.items), categories(candidates.ids))


class Age(Signal):
    """When it was first chosen, against the shopper's newest product and their last visit."""

    def fit(self, past: "Past") -> dict[str, Array]:
        first_chosen = np.full(past.size, past.now)
        np.minimum.at(first_chosen, past.items, past.times)
        return {"ages": ((past.now - first_chosen) / DAY).astype(np.float32)}

    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        own, theirs = (shoppers.tables.of("ages", i) for i in (shoppers.items, candidates.ids))
        gaps = theirs[:, None] - np.stack([own[:, 0], shoppers.days_away], axis=1)[:, :, None]
        return np.concatenate([theirs[:, None], gaps.clip(min=0), (-gaps).clip(min=0)], axis=1)


class PriceLevel(Signal):
    """Prices against their categories', and how far the candidate's lie from the shopper's."""

    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        own = shoppers.shares[:, :1] @ _log_prices(shoppers.goods, shoppers.items)
        theirs = _log_prices(shoppers.goods, candidates.ids)
        gaps = (theirs - own).transpose(0, 2, 1)
        return np.concatenate([np.abs(gaps), np.exp(gaps[:, :1]), np.exp(theirs[:, None, :, 1])], 1)


def sameness(own: Ints, theirs: Ints) -> Floats:
    """By shopper, product of theirs and candidate. What is unknown, 0, matches nothing."""
    return np.asarray(np.where(own > 0, own, -1)[:, :, None] == theirs[:, None], np.float32)


def _log_prices(goods: Goods, ids: Ints) -> Floats:
    """Outright, and against the category. A missing price is taken for the category's usual."""
    usual = goods.usual_log_prices[goods.categories_of(ids)]
    prices = goods.prices_of(ids)
    logs = np.where(prices > 0, np.log(np.maximum(prices, 1)), usual)
    return np.stack([logs, logs - usual], axis=2).round(2).astype(np.float32)
