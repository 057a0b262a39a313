"""Demand curves: what each offer sells at a price, beside a rival, with or without a promotion.

Units are Poisson, around a rate whose logarithm is linear in the terms below plus normal noise.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats, Ints, Mask
from pricing.demand.drivers import Driver
from pricing.demand.history import Sales

# The terms, in order. The file's drivers follow them.
PRICE, RIVAL, CHEAPEST, PROMO = range(4)
FIXED_TERMS = 4


@dataclass(frozen=True)
class Demand:
    """The curves of some offers of one shop, a row each, in order of id."""

    period_days: float
    drivers: tuple[Driver, ...]
    offer_ids: Ints
    # The logarithm of a period's median rate when every term is at its centre.
    base: Floats
    effects: Floats
    # Each term's past mean; NaN if the offer's history never gave it.
    centres: Floats
    noise_variance: Floats
    elasticity_error: Floats
    # False where sales did not fall with the price, and the slope was imposed.
    slopes_down: Mask

    def rows_of(self, sales: Sales) -> Ints:
        return np.searchsorted(self.offer_ids, sales.offer_id)

    def log_rate(self, sales: Sales) -> Floats:
        """The median for each row of `sales`, whose units are not read."""
        rows = self.rows_of(sales)
        departures = np.nan_to_num(terms(sales, self.drivers).T - self.centres[rows])
        log_rate: Floats = self.base[rows] + np.sum(departures * self.effects[rows], axis=1)
        return log_rate

    def expected_units(self, sales: Sales) -> Floats:
        return np.exp(self.log_rate(sales) + self.noise_variance[self.rows_of(sales)] / 2)

    def daily_units(self, rows: Ints, prices: Floats, rival_prices: Floats) -> Floats:
        """By offer, price and rival's price, with no promotion and the drivers as usual."""
        price, rival = prices[:, :, None], rival_prices[:, None, :]
        values = [np.log(price), np.log(rival), cheapness(price, rival), np.zeros_like(price)]
        log_rate = (self.base[rows] + self.noise_variance[rows] / 2)[:, None, None]
        for term, value in enumerate(values):
            # With no rival in its history, an offer's past says how it sells beside today's.
            centre = self.centres[rows, term]
            centre = np.where(
                np.isnan(centre), value[:, value.shape[1] // 2, value.shape[2] // 2], centre
            )
            departure = np.nan_to_num(value - centre[:, None, None])
            log_rate = log_rate + self.effects[rows, term, None, None] * departure
        return np.exp(log_rate) / self.period_days


def cheapness(price: Array | float, rival_price: Array | float) -> Floats:
    """1 under the rival, 0 level with it, -1 over it."""
    sign: Floats = np.sign(np.round(np.divide(rival_price, price) - 1, 6))
    return sign


def terms(sales: Sales, drivers: tuple[Driver, ...]) -> Floats:
    """By term and row."""
    return np.array(
        [
            np.log(sales.price),
            np.log(sales.rival_price),
            cheapness(sales.price, sales.rival_price),
            sales.promo,
            *(driver.values(sales) for driver in drivers),
        ]
    )
