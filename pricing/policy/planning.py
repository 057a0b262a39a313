"""From fitted demand and the offers' present terms to a plan for each offer that can have one."""

from collections.abc import Mapping

import numpy as np

from core.arrays import Array, Floats, Ints
from pricing.demand.curves import CHEAPEST, PRICE, Demand
from pricing.demand.history import History, Sales
from pricing.policy.plans import PLAN_RECORD, Obstacle, Planned
from pricing.policy.qlearning import Markets, learn_policies
from pricing.policy.states import DEMAND_LEVELS, FULL_SHELF, PRICE_LEVELS, RIVAL_LEVELS
from pricing.recipe import Recipe
from pricing.terms import Terms

# How far beyond the prices it has sold at an offer's curve is trusted.
_REACH = 1.25
# Stock that lasts longer than this bears on the price no more than an endless supply.
_AMPLE_DAYS = 60
_RECENT_DAYS = 14
_UNITS_OF_USUAL_DEMAND = 5
_ROUGH_ELASTICITY_ERROR = 0.25  # of the elasticity


def plan_offers(
    history: History, demand: Demand, terms: Mapping[int, Terms], recipe: Recipe, *, trusted: bool
) -> Planned:
    """`trusted` is whether the shop's curves held up on its own latest sales."""
    sales = history.sales
    offers = [terms[offer_id] for offer_id in demand.offer_ids.tolist()]
    price, cost, stock, rival_price = np.array(
        [(each.price, each.cost, each.stock, each.rival_price) for each in offers], float
    ).T
    checks = {
        **_gaps_in_history(sales, price, recipe),
        Obstacle.GUESSED_PRICES: np.isin(demand.offer_ids, history.guessed_offer_ids),
        Obstacle.NO_RESPONSE: ~demand.slopes_down,
        Obstacle.POOR_FIT: np.full(len(offers), not trusted),
        Obstacle.NO_COST: np.isnan(cost),
    }
    obstacles = np.select(list(checks.values()), list(checks)).astype(np.int8)
    rows = np.flatnonzero(obstacles == 0)
    price, cost, stock, rival_price = price[rows], cost[rows], stock[rows], rival_price[rows]

    # With no rival in the store, the one that the shop last recorded may be outside it.
    last_recorded = sales.rival_price[sales.by_offer.last[rows]]
    faced = np.where(np.isnan(rival_price), last_recorded, rival_price)
    daily = demand.daily_units(rows, np.outer(price, PRICE_LEVELS), np.outer(faced, RIVAL_LEVELS))
    usual = daily[:, len(PRICE_LEVELS) // 2, len(RIVAL_LEVELS) // 2]
    lot = _shelf(stock, usual, recipe) / FULL_SHELF
    delivery_chance = np.where(np.isnan(stock), 1, 1 / recipe.days_between_deliveries)
    markets = Markets(daily / lot[:, None, None], cost / price, delivery_chance)

    level = _present_demand_levels(history, demand)[rows]
    elasticity = demand.effects[rows, PRICE]
    columns = {
        "offer_id": demand.offer_ids[rows],
        "price": price,
        "cost": cost,
        "rival_price": np.nan_to_num(rival_price),
        "demand_level": level,
        "lot": lot,
        "daily_units": usual * DEMAND_LEVELS[level],
        "elasticity": elasticity,
        "cheapest_effect": demand.effects[rows, CHEAPEST],
        "is_rough": demand.elasticity_error[rows] > _ROUGH_ELASTICITY_ERROR * -elasticity,
    }
    records = np.empty(len(rows), PLAN_RECORD)
    for name, values in columns.items():
        records[name] = values
    return Planned(demand, obstacles, records, learn_policies(markets, recipe))


def _gaps_in_history(sales: Sales, price: Floats, recipe: Recipe) -> dict[Obstacle, Array]:
    offers = sales.by_offer
    lowest = np.minimum.reduceat(sales.price, offers.first)
    highest = np.maximum.reduceat(sales.price, offers.first)
    is_short = offers.sizes < recipe.min_periods
    return {
        Obstacle.FEW_SALES: is_short | (offers.sum(sales.units) < recipe.min_units),
        Obstacle.ONE_PRICE: highest < lowest * (1 + recipe.min_price_range),
        Obstacle.UNTRIED_PRICE: (price < lowest / _REACH) | (price > highest * _REACH),
    }


def _shelf(stock: Floats, daily_units: Floats, recipe: Recipe) -> Floats:
    """The units after a delivery: what the shop holds now, and enough to last until the next."""
    until_delivery, ample = daily_units * recipe.days_between_deliveries, daily_units * _AMPLE_DAYS
    shelf = np.clip(np.nan_to_num(stock, nan=np.inf), until_delivery, ample)
    return np.maximum(shelf, FULL_SHELF)


def _present_demand_levels(history: History, demand: Demand) -> Ints:
    """The level nearest to how the latest sales compare with what the curves expected."""
    sales, offers = history.sales, history.sales.by_offer
    is_recent = offers.to_rows(sales.day[offers.last]) - sales.day < _RECENT_DAYS
    sold = offers.sum(sales.units * is_recent) + _UNITS_OF_USUAL_DEMAND
    expected = offers.sum(demand.expected_units(sales) * is_recent) + _UNITS_OF_USUAL_DEMAND
    levels: Ints = np.abs(np.log((sold / expected)[:, None] / DEMAND_LEVELS)).argmin(axis=1)
    return levels
