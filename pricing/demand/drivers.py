"""Which of a sales file's extra columns may explain demand, and on what scale."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from pricing.demand.history import Sales

MAX_DRIVERS = 8

_RESTATING_CORRELATION = 0.9
_COUNTER_SHARE = 0.95
_LEAST_ROWS = 8


@dataclass(frozen=True)
class Driver:
    name: str
    logged: bool
    scale: float = 1.0

    def values(self, sales: Sales) -> Floats:
        given = sales.drivers.get(self.name, np.full(len(sales), np.nan))
        if self.logged:
            given = np.log(np.where(given > 0, given, np.nan))
        return given / self.scale


def choose_drivers(sales: Sales) -> tuple[Driver, ...]:
    """Columns are judged by their numbers, since their names may be in any language."""
    strengths = {}
    for name, given in sorted(sales.drivers.items()):
        is_given = ~np.isnan(given)
        if is_given.sum() < _LEAST_ROWS:
            continue
        rows, values = sales.take(is_given), given[is_given]
        if _is_label_or_counter(rows, values) or _restates_the_sale(rows, values):
            continue
        logged = bool(values.min() > 0)
        scale = float(rows.by_offer.centred(Driver(name, logged).values(rows)).std())
        strength = is_given.sum() * _correlation(rows, values, rows.units) ** 2
        strengths[Driver(name, logged, scale)] = strength
    return tuple(sorted(strengths, key=lambda driver: -strengths[driver])[:MAX_DRIVERS])


def _is_label_or_counter(rows: Sales, values: Floats) -> bool:
    """An item number never changes within an offer, and a week or receipt number only grows."""
    # Averaging a period's rows leaves rounding errors, which are not changes.
    is_change = ~np.isclose(values[1:], values[:-1], rtol=1e-12, atol=0)
    changes = np.diff(values)[is_change & (np.diff(rows.offer_id) == 0)]
    if not len(changes):
        return True
    is_switch = len(np.unique(values)) == 2
    return not is_switch and bool(np.mean(changes > 0) >= _COUNTER_SHARE)


def _restates_the_sale(rows: Sales, values: Floats) -> bool:
    """Revenue, tax or a count of orders would predict sales and hide what the price did."""
    is_empty = rows.units == 0
    if is_empty.sum() >= _LEAST_ROWS and np.array_equal(values == 0, is_empty):
        return True
    revenue, profit = rows.units * rows.price, rows.units * (rows.price - rows.cost)
    return any(
        abs(_correlation(rows, values, known)) >= _RESTATING_CORRELATION
        for known in (rows.units, revenue, profit, rows.price)
    )


def _correlation(rows: Sales, one: Floats, other: Floats) -> float:
    """The mean correlation within an offer, over the offers in which both vary."""
    offers = rows.by_offer
    one, other = offers.centred(one), offers.centred(other)
    spread = np.sqrt(offers.sum(one**2) * offers.sum(other**2))
    varies = spread > 1e-6
    if not varies.any():
        return 0.0
    each = offers.sum(one * other)[varies] / spread[varies]
    return float(np.average(each, weights=offers.sizes[varies]))
