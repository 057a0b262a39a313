"""Q-learning on simulated days, for every state of many offers at once.

A move does nothing but set the price, so Q(state, move) is kept once, as the value of the state
that the move leads to. The rival wanders at random: it never answers our price.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Floats, Ints
from pricing.policy.states import DEMAND_LEVELS, DOWN, FULL_SHELF, PRICE_LEVELS, SHAPE, UP
from pricing.recipe import Recipe

# Few enough for their tables to stay in the processor's cache.
_OFFERS_AT_ONCE = 24


@dataclass(frozen=True)
class Markets:
    """What each offer's simulated days are drawn from. Money is in units of its own price."""

    # Lots asked for in a day of usual demand, by offer, price level and rival level.
    daily_lots: Floats
    cost: Floats
    delivery_chance: Floats

    def take(self, offers: slice) -> "Markets":
        return Markets(self.daily_lots[offers], self.cost[offers], self.delivery_chance[offers])


@dataclass(frozen=True)
class _Day:
    """One day's chance events, by rival level and demand level. All prices and offers share
    them, so luck cancels when moves are compared and no offer's result depends on another's."""

    next_rival: Ints
    next_demand: Ints
    sales_quantile: Floats


def learn_policies(markets: Markets, recipe: Recipe) -> Ints:
    """The best move (DOWN, HOLD or UP) by offer and state."""
    days = _draw_days(recipe)
    policies = np.empty((len(markets.cost), *SHAPE), np.int8)
    for start in range(0, len(policies), _OFFERS_AT_ONCE):
        offers = slice(start, start + _OFFERS_AT_ONCE)
        policies[offers] = _learn(markets.take(offers), days, recipe).swapaxes(0, 1)
    return policies


def _draw_days(recipe: Recipe) -> list[_Day]:
    random = np.random.default_rng(0)
    rival, demand = np.indices(SHAPE[1:3])

    def wander(level: Ints, chance: float) -> Ints:
        move = random.choice([-1, 0, 1], level.shape, p=[chance / 2, 1 - chance, chance / 2])
        moved: Ints = np.clip(level + move, 0, level.max())
        return moved

    return [
        _Day(
            wander(rival, recipe.rival_move_chance),
            wander(demand, recipe.demand_move_chance),
            random.random(rival.shape, np.float32),
        )
        for _ in range(recipe.sweeps)
    ]


def _learn(markets: Markets, days: list[_Day], recipe: Recipe) -> Ints:
    """Tables here go by price, offer, rival, demand and stock."""
    rate = markets.daily_lots.swapaxes(0, 1)[..., None] * DEMAND_LEVELS
    more_than = _chances_of_more_than(rate)
    sold = np.zeros((*rate.shape, FULL_SHELF + 1), np.float32)
    sold[..., 1:] = np.moveaxis(np.cumsum(more_than, axis=0), 0, -1)
    margin = (PRICE_LEVELS[:, None] - markets.cost)[:, :, None, None, None]
    # The reward is a day's expected profit, since a sampled one would only add noise.
    holding = recipe.daily_holding_cost * np.arange(FULL_SHELF + 1)
    reward = (margin * sold - holding).astype(np.float32)
    delivery = markets.delivery_chance[:, None, None, None].astype(np.float32)

    # Each row of values is led by copies of its empty-shelf value. A window that slides back
    # by the lots asked for then holds tomorrow's value for every stock level at once.
    padded = np.empty((*rate.shape, 2 * FULL_SHELF + 1), np.float32)
    windows = sliding_window_view(padded, FULL_SHELF + 1, axis=-1)
    price, offer = np.indices(rate.shape, sparse=True)[:2]
    q = reward.copy()
    for sweep, day in enumerate(days):
        best = _value_of_best_move(q)
        padded[..., :FULL_SHELF] = best[..., :1]
        padded[..., FULL_SHELF:] = best
        asked = np.sum(more_than > day.sales_quantile, axis=0, dtype=np.int8)
        tomorrow = (price, offer, day.next_rival, day.next_demand)
        target = windows[*tomorrow, FULL_SHELF - asked]
        target *= recipe.discount * (1 - delivery)
        target += recipe.discount * delivery * best[*tomorrow, FULL_SHELF][..., None]
        target += reward
        q += (target - q) / (1 + recipe.step_decay * sweep)
    return _best_moves(q, recipe.min_advantage * np.abs(margin * sold))


def _chances_of_more_than(rate: Floats) -> Floats:
    """Poisson chances that more than 0, 1, 2... lots are asked for, along a new first axis."""
    exactly = np.empty((FULL_SHELF, *rate.shape))
    exactly[0] = np.exp(-rate)
    for count in range(1, FULL_SHELF):
        exactly[count] = exactly[count - 1] * rate / count
    return np.maximum(1 - np.cumsum(exactly, axis=0), 0).astype(np.float32)


def _value_of_best_move(q: Floats) -> Floats:
    best = q.copy()
    np.maximum(best[1:], q[:-1], out=best[1:])
    np.maximum(best[:-1], q[1:], out=best[:-1])
    return best


def _best_moves(q: Floats, least_gain: Floats) -> Ints:
    gain_down, gain_up = np.full((2, *q.shape), -np.inf, q.dtype)
    gain_down[1:] = q[:-1] - q[1:]
    gain_up[:-1] = q[1:] - q[:-1]
    is_worth_moving = np.maximum(gain_down, gain_up) > least_gain
    moves: Ints = np.where(gain_down > gain_up, DOWN, UP) * is_worth_moving
    return moves
