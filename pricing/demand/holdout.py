"""Tries a recipe on one shop: fit on its earlier sales, predict its latest."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from pricing.demand.fitting import fit_demand
from pricing.demand.history import History
from pricing.recipe import Recipe

HELD_OUT_SHARE = 0.1

_LARGEST_COUNT_SUMMED = 200
_LARGEST_RATE_SUMMED = 100


@dataclass(frozen=True)
class Errors:
    """In log(1 + units), for each held-out period of each offer."""

    model: Floats
    past_mean: Floats


def held_out_errors(history: History, recipe: Recipe) -> Errors | None:
    sales = history.sales
    # A share of the dates, not of the span, which one mistyped year would stretch.
    days = np.unique(sales.day)
    if len(days) < recipe.min_periods:
        return None
    is_earlier = sales.day < days[-round(len(days) * HELD_OUT_SHARE) or -1]
    earlier = sales.take(is_earlier)
    later = sales.take(~is_earlier & np.isin(sales.offer_id, earlier.offer_id))
    if not len(later):
        return None
    demand = fit_demand(replace(history, sales=earlier), recipe)
    rows = demand.rows_of(later)
    actual = np.log1p(later.units)
    return Errors(
        model=_expected_log1p(demand.log_rate(later), demand.noise_variance[rows]) - actual,
        past_mean=earlier.by_offer.mean(np.log1p(earlier.units))[rows] - actual,
    )


def _expected_log1p(log_rate: Floats, noise_variance: Floats) -> Floats:
    """The mean of log(1 + units). For small counts it is well under log(1 + their mean)."""
    counts = np.arange(1, _LARGEST_COUNT_SUMMED)
    known = np.linspace(-10, np.log(_LARGEST_RATE_SUMMED), 200)[:, None]
    chances = np.exp(counts * known - np.exp(known) - np.cumsum(np.log(counts)))
    shortfall = np.logaddexp(0, known[:, 0]) - chances @ np.log1p(counts)

    points, weights = np.polynomial.hermite_e.hermegauss(7)
    noisy = log_rate[:, None] + np.sqrt(noise_variance)[:, None] * points
    each = np.logaddexp(0, noisy) - np.interp(noisy, known[:, 0], shortfall, right=0)
    expected: Floats = each @ (weights / weights.sum())
    return expected
