"""Demand on real orange-juice sales, and the pricer's profit in a simulated market."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks import pricing_simulator as simulator
from benchmarks.commands import load, train
from benchmarks.datasets.orange_juice import load_orange_juice, weekly_sales
from benchmarks.figures import Figure
from catalog.models import Offer
from core.arrays import Floats, Ints
from core.store import open_store
from pricing.demand.history import Sales
from pricing.model import PricingModel, live_pricing
from pricing.policy.plans import Plan
from pricing.policy.qlearning import Markets, learn_policies
from pricing.recipe import Recipe
from runs.scoring import root_mean_square
from runs.versions import live_versions

FIRST_HELD_OUT_WEEK = 149
SIMULATED_OFFERS = 100
WORLD_SEED, HISTORY_SEED = 7, 3

_LIST_PRICE = 100
_CENTS = 100


def measure() -> Iterator[Figure]:
    open_store()
    world = simulator.smooth_world(SIMULATED_OFFERS, WORLD_SEED)
    load_orange_juice(before_week=FIRST_HELD_OUT_WEEK)
    _load_simulated_shop(world)
    train("pricing")
    live_versions.forget()
    model = live_pricing.get()
    if model is None:
        raise RuntimeError("Training left no live pricing model.")
    yield from _orange_juice(model)
    yield from _simulated(model, world)


def _orange_juice(model: PricingModel) -> Iterator[Figure]:
    offers = pd.DataFrame(
        Offer.objects.values_list("shop__slug", "sku", "id"), columns=["shop", "sku", "offer"]
    )
    sales = weekly_sales().merge(offers).sort_values(["offer", "week"])
    sales["log_units"] = np.log(sales["units"])
    is_held_out = sales["week"] >= FIRST_HELD_OUT_WEEK
    past_means = sales[~is_held_out].groupby("offer")["log_units"].mean()
    held_out = sales[is_held_out]

    errors = []
    for _, rows in held_out.groupby("shop"):
        demand = model.demand(int(rows["offer"].iloc[0]))
        if demand is None:
            raise RuntimeError(f"No demand was fitted for {rows['shop'].iloc[0]}.")
        drivers = [driver.name for driver in demand.drivers]
        errors.append(demand.log_rate(_as_sales(rows, drivers)) - rows["log_units"].to_numpy())
    yield Figure(
        "orange juice, weeks 149-160 held out: demand log RMSE",
        root_mean_square(np.concatenate(errors)),
        "series mean",
        root_mean_square(held_out["offer"].map(past_means) - held_out["log_units"]),
        lower_is_better=True,
        target=0.575,
    )


def _as_sales(rows: pd.DataFrame, drivers: list[str]) -> Sales:
    unknown = np.full(len(rows), np.nan)
    return Sales(
        offer_id=rows["offer"].to_numpy(),
        day=rows["date"].to_numpy("datetime64[D]").astype(int),
        units=unknown,
        price=rows["price"].to_numpy() * _CENTS,
        cost=unknown,
        promo=rows["promo"].to_numpy(float),
        rival_price=rows["rival_price"].to_numpy() * _CENTS,
        drivers={name: rows[name].to_numpy(float) for name in drivers},
    )


def _load_simulated_shop(world: simulator.World) -> None:
    offers = np.arange(len(world.cost))
    catalog = pd.DataFrame({"sku": offers, "price": _LIST_PRICE, "stock": simulator.SHELF})
    catalog = catalog.assign(
        title=[f"Simulated article {offer}" for offer in offers],
        brand="Simulated",
        model=[f"SIM-{1000 + offer}" for offer in offers],
    )
    load("catalog", catalog, shop="simulated-rival")
    load("catalog", catalog.assign(cost=np.round(world.cost * _LIST_PRICE, 2)), shop="simulated")
    history = world.history(HISTORY_SEED)
    sales = pd.DataFrame(
        {
            "shop": "simulated",
            "sku": history["offer"],
            "date": pd.Timestamp("2024-01-01") + pd.to_timedelta(history["day"], "D"),
            "units": history["units"],
            "price": (history["price"] * _LIST_PRICE).round(2),
            "rival_price": (history["rival_price"] * _LIST_PRICE).round(2),
            "demand_level": history["demand_level"],
        }
    )
    load("sales", sales)


def _simulated(model: PricingModel, world: simulator.World) -> Iterator[Figure]:
    best = world.best_profit()

    def share(profit: Floats) -> float:
        return 100 * float(np.mean(profit / best))

    fixed = share(world.profit(simulator.FIXED_PRICE))
    deliveries = np.full(len(world.cost), simulator.DELIVERY_CHANCE)
    informed = learn_policies(Markets(world.buyers, world.cost, deliveries), Recipe())
    yield Figure(
        "simulated, demand known: % of the exact optimum's profit",
        share(world.profit(informed)),
        "fixed price",
        fixed,
        target=99.5,
    )
    yield Figure(
        f"simulated, demand fitted from {simulator.DAYS} days: % of the exact optimum's profit",
        share(world.profit(_stored_policies(model))),
        "fixed price",
        fixed,
    )


def _stored_policies(model: PricingModel) -> Ints:
    """An offer with too little history follows the plain rule, as its suggestions do."""
    ids = dict(Offer.objects.filter(shop__slug="simulated").values_list("sku", "id"))
    plans = [model.plan(ids[str(offer)]) for offer in range(len(ids))]
    return np.array(
        [plan.policy if isinstance(plan, Plan) else simulator.MATCH_RIVAL for plan in plans]
    )
