"""A simulated market whose expected profits, and best possible policy, are known exactly.

Each day a shop moves its price by at most one level, Poisson buyers take what stock there is,
and the rest are lost. Then a delivery may fill the shelf, and the rival's price and the level of
demand each wander. Money is in units of the list price. Tables go by offer, price level, rival
level, demand level and stock. It shares no code with the pricer that it judges.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.stats import poisson

from core.arrays import Floats, Ints

PRICES = np.linspace(0.8, 1.2, 9)
RIVAL_PRICES = np.linspace(0.9, 1.1, 5)
DEMAND_LEVELS = np.array([0.6, 1.0, 1.5])
SHELF = 20
DAYS = 180
DELIVERY_CHANCE = 1 / 7
HOLDING_COST = 0.001

_LIST_PRICE, _USUAL_RIVAL, _USUAL_DEMAND = 4, 2, 1
_STOCKS = np.arange(SHELF + 1)
_PRICE_LEVEL, _RIVAL_LEVEL, _, _ = np.indices((9, 5, 3, SHELF + 1))
# A day that starts with less might sell out, and its sales would understate demand.
_LEAST_STOCK_RECORDED = 8


def _random_walk(levels: int, chance_each_way: float) -> Floats:
    moves = chance_each_way * (np.eye(levels, k=1) + np.eye(levels, k=-1))
    walk: Floats = moves + np.diag(1 - moves.sum(axis=1))
    return walk


_RIVAL_WALK = _random_walk(len(RIVAL_PRICES), 0.1)
_DEMAND_WALK = _random_walk(len(DEMAND_LEVELS), 0.05)

# Policies hold a move of -1, 0 or 1 for each state.
FIXED_PRICE = np.sign(_LIST_PRICE - _PRICE_LEVEL)
MATCH_RIVAL = np.sign(_RIVAL_LEVEL - _USUAL_RIVAL + _LIST_PRICE - _PRICE_LEVEL)


@dataclass(frozen=True)
class World:
    # Mean buyers a day at the usual level of demand, by offer, price level and rival level.
    buyers: Floats
    cost: Floats

    def best_profit(self) -> Floats:
        def choose(value: Floats) -> Floats:
            levels = np.arange(len(PRICES))
            reachable = [value.take(levels + move, axis=1, mode="clip") for move in (-1, 0, 1)]
            best: Floats = np.max(reachable, axis=0)
            return best

        return self._total_profit(choose)

    def profit(self, policy: Ints) -> Floats:
        """Under one policy for all offers, or one for each."""
        chosen = np.broadcast_to(_PRICE_LEVEL + policy, self._day_profit.shape)
        return self._total_profit(lambda value: np.take_along_axis(value, chosen, axis=1))

    def history(self, seed: int) -> pd.DataFrame:
        """Daily sales at prices drawn each week from the list price and a level either side."""
        random = np.random.default_rng(seed)
        offers = np.arange(len(self.cost))
        stock, rival, demand = (
            np.full(len(offers), start) for start in (SHELF, _USUAL_RIVAL, _USUAL_DEMAND)
        )
        days = []
        for day in range(DAYS):
            if day % 7 == 0:
                price = _LIST_PRICE + random.integers(-1, 2, len(offers))
            buyers = random.poisson(self.buyers[offers, price, rival] * DEMAND_LEVELS[demand])
            units = np.minimum(buyers, stock)
            rows = {
                "offer": offers,
                "day": day,
                "units": units,
                "price": PRICES[price],
                "rival_price": RIVAL_PRICES[rival],
                "demand_level": DEMAND_LEVELS[demand],
            }
            days.append(pd.DataFrame(rows)[stock >= _LEAST_STOCK_RECORDED])
            stock = np.where(random.random(len(offers)) < DELIVERY_CHANCE, SHELF, stock - units)
            rival = random.multinomial(1, _RIVAL_WALK[rival]).argmax(axis=1)
            demand = random.multinomial(1, _DEMAND_WALK[demand]).argmax(axis=1)
        return pd.concat(days)

    def _total_profit(self, choose: Callable[[Floats], Floats]) -> Floats:
        """Backward induction. `choose` turns the value of each price into that of each state."""
        value: Floats = np.zeros(self._day_profit.shape)
        both_walks = np.kron(_RIVAL_WALK, _DEMAND_WALK)
        for _ in range(DAYS):
            tomorrow = both_walks @ value.reshape(-1, len(both_walks), len(_STOCKS))
            tomorrow = tomorrow.reshape(value.shape)
            undelivered = (self._stock_left @ tomorrow[..., None])[..., 0]
            later = (1 - DELIVERY_CHANCE) * undelivered + DELIVERY_CHANCE * tomorrow[..., -1:]
            value = choose(self._day_profit + later)
        return value[:, _LIST_PRICE, _USUAL_RIVAL, _USUAL_DEMAND, SHELF]

    @cached_property
    def _stock_left(self) -> Floats:
        """For each state, the chance of each stock level at the end of the day."""
        buyers = (self.buyers[..., None] * DEMAND_LEVELS)[..., None]
        sold = _STOCKS[:, None] - _STOCKS
        chances: Floats = np.ascontiguousarray(poisson.pmf(_STOCKS, buyers)[..., sold])
        chances *= sold >= 0
        chances[..., 0] = poisson.sf(_STOCKS - 1, buyers)
        return chances

    @cached_property
    def _day_profit(self) -> Floats:
        sold = _STOCKS - self._stock_left @ _STOCKS
        margin = (PRICES - self.cost[:, None])[:, :, None, None, None]
        profit: Floats = margin * sold - HOLDING_COST * _STOCKS
        return profit


def smooth_world(offers: int, seed: int) -> World:
    """Constant elasticities, with costs at which the list price is about 12% off the best."""
    random = np.random.default_rng(seed)
    elasticity = np.clip(random.normal(-3, 0.9, offers), -5, -1.5)
    rival_elasticity = -elasticity * random.uniform(0.2, 0.6, offers)
    usual_buyers = np.exp(random.uniform(np.log(0.3), np.log(3), offers))
    cost = (1 + 1 / elasticity) * np.exp(random.normal(0, 0.12, offers))
    own = usual_buyers[:, None] * PRICES ** elasticity[:, None]
    rival = RIVAL_PRICES ** rival_elasticity[:, None]
    return World(own[:, :, None] * rival[:, None, :], np.clip(cost, 0.25, 0.78))
