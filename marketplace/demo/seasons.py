"""How demand for a kind of product rises and falls over the year."""

import math
from datetime import date

from marketplace.demo.vocabulary import Kind

HISTORY_DAYS = 365
SWING = 0.3


def seasonal_demand(kind: Kind, day: date) -> float:
    if kind.peak_month is None:
        return kind.demand
    months_from_peak = day.month + day.day / 31 - (kind.peak_month + 0.5)
    return kind.demand * (1 + SWING * math.cos(math.tau * months_from_peak / 12))
