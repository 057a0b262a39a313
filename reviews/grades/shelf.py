"""What each shop's offers look like on one day: their prices, discounts and age."""

from typing import NamedTuple

import numpy as np

from core.arrays import Array, Floats, Ints
from reviews.grades.features import Feature

DISCOUNT_DAYS = 30
_LEAST_DISCOUNT = 0.05
# Bounds, so that one mistyped price or date, or an invented list price, does little.
_LOWEST_RATIO, _HIGHEST_RATIO = 0.5, 2.0
_OLDEST_DAYS = 5 * 365


class Offers(NamedTuple):
    """NaN stands for unknown."""

    shops: Ints
    items: Ints  # equal for offers of one product, variant and condition
    prices: Floats
    list_prices: Floats
    earlier_prices: Floats  # the highest within DISCOUNT_DAYS
    ages: Floats  # in days


def shelf_figures(offers: Offers, size: int) -> dict[Feature, Floats]:
    """By shop id: the mean over those of its offers for which it is known."""
    prices = offers.prices
    values = {
        Feature.PRICE_TO_RIVALS: (prices / _rival_prices(offers)).clip(
            _LOWEST_RATIO, _HIGHEST_RATIO
        ),
        Feature.PRICE_TO_LIST: (prices / offers.list_prices).clip(_LOWEST_RATIO, _HIGHEST_RATIO),
        Feature.DISCOUNTED: (prices <= (1 - _LEAST_DISCOUNT) * offers.earlier_prices).astype(float),
        Feature.STOCK_AGE: offers.ages.clip(0, _OLDEST_DAYS),
    }
    figures = {}
    for feature, each in values.items():
        known = ~np.isnan(each)
        sums = np.bincount(offers.shops[known], each[known], minlength=size)
        figures[feature] = _share(sums, np.bincount(offers.shops[known], minlength=size))
    return figures


def _rival_prices(offers: Offers) -> Floats:
    """For each offer, the geometric mean of other shops' prices for the same item."""
    items, logs = offers.items.astype(np.int64), np.log(offers.prices)
    _, own = np.unique(items << 32 | offers.shops, return_inverse=True)
    sums = np.bincount(items, logs)[items] - np.bincount(own, logs)[own]
    return np.exp(_share(sums, np.bincount(items)[items] - np.bincount(own)[own]))


def _share(sums: Array, counts: Ints) -> Floats:
    return np.where(counts > 0, sums / counts.clip(min=1), np.nan)
