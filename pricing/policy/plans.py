"""What training leaves for each offer, and how today's terms are looked up in it."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from core.arrays import Array, Ints
from pricing.demand.curves import Demand, cheapness
from pricing.policy.states import FULL_SHELF, PRICE_LEVELS, RIVAL_LEVELS, STEP
from pricing.terms import Terms

_COST_TOLERANCE = 0.01  # of the price


class Obstacle(IntEnum):
    """Why an offer has no plan. The numbers are stored."""

    FEW_SALES = 1
    ONE_PRICE = 2
    UNTRIED_PRICE = 3
    NO_RESPONSE = 4
    POOR_FIT = 5
    NO_COST = 6
    GUESSED_PRICES = 7


# The stored part of a plan beside its policy. A rival price of zero means no rival.
PLAN_RECORD = np.dtype(
    [
        *((name, np.int64) for name in ("offer_id", "price", "cost", "rival_price")),
        ("demand_level", np.int8),
        *((name, float) for name in ("lot", "daily_units", "elasticity", "cheapest_effect")),
        ("is_rough", bool),
    ]
)


@dataclass(frozen=True)
class Planned:
    """What training makes of one batch of a shop's offers."""

    demand: Demand
    # For each offer of `demand`: an Obstacle, or zero if it has a record and a policy.
    obstacles: Ints
    records: Array
    policies: Ints


@dataclass(frozen=True, slots=True)
class Plan:
    """An offer's policy, with the terms for which it was learned."""

    offer_id: int
    price: int
    cost: int
    rival_price: int
    demand_level: int
    lot: float
    daily_units: float
    elasticity: float
    cheapest_effect: float
    # Whether the elasticity rests more on the markup and the shop than on the offer's sales.
    is_rough: bool
    policy: Ints

    def move(self, terms: Terms) -> int | None:
        """None if the terms have left the states that were learned."""
        if terms.cost is None or abs(terms.cost - self.cost) > _COST_TOLERANCE * self.price:
            return None
        price = round((terms.price / self.price - float(PRICE_LEVELS[0])) / STEP)
        if not 0 <= price < len(PRICE_LEVELS):
            return None
        rival = self._rival_level(terms, self.price * PRICE_LEVELS[price])
        if rival is None:
            return None
        lots = FULL_SHELF if terms.stock is None else max(1, round(terms.stock / self.lot))
        return int(self.policy[price, rival, self.demand_level, min(lots, FULL_SHELF)])

    def sales_ratio(self, terms: Terms, new_price: int) -> float:
        """Demand at the new price, as a multiple of that at the present one."""
        ratio = (new_price / terms.price) ** self.elasticity
        if rival := terms.rival_price:
            change = cheapness(new_price, rival) - cheapness(terms.price, rival)
            ratio *= np.exp(self.cheapest_effect * change)
        return float(ratio)

    def _rival_level(self, terms: Terms, level_price: float) -> int | None:
        """The nearest level at which the same shop is the cheaper one."""
        if not terms.rival_price or not self.rival_price:
            return None if terms.rival_price or self.rival_price else len(RIVAL_LEVELS) // 2
        order = cheapness(terms.price, terms.rival_price)
        # Rounding to levels can make or break a tie, which is then no reason to give up.
        disagreement = np.abs(cheapness(level_price, self.rival_price * RIVAL_LEVELS) - order)
        distance = np.abs(RIVAL_LEVELS - terms.rival_price / self.rival_price)
        level = int(np.argmin(disagreement + np.where(distance > STEP, np.inf, distance)))
        return level if distance[level] <= STEP and disagreement[level] < 2 else None
