"""Simulate a year of weekly till sales, with demand that responds to prices."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from marketplace.demo.offers import Offer, shelf_price
from marketplace.demo.seasons import seasonal_demand

COLUMNS = ("shop", "sku", "date", "units", "price", "cost", "promo", "rival_price")
OFFERS_WITH_HISTORY = 1100
WEEKS = 52
UNITS_SCALE = 200  # makes a typical offer with a history sell about nine a week
REPRICE_CHANCE = 0.28
PRICE_SPREAD = 0.07
PROMO_CHANCE = 0.06
PROMO_DISCOUNT = 0.1
PROMO_LIFT = 1.25
RIVAL_ELASTICITY = 0.8
CHEAPEST_LIFT = 1.2

Weekly = NDArray[np.float64]


def sales_rows(
    offers: Sequence[Sequence[Offer]], today: date, rng: np.random.Generator
) -> Iterator[tuple[object, ...]]:
    """Yield rows of `COLUMNS`, each dated by the first day of its week."""
    weeks = [today - timedelta(weeks=ago) for ago in range(WEEKS, 0, -1)]
    dates = [week.isoformat() for week in weeks]
    everything = [offer for rivals in offers for offer in rivals]
    best_sellers = sorted(everything, key=_usual_units, reverse=True)[:OFFERS_WITH_HISTORY]
    promos = {offer: _promo_weeks(rng) for offer in best_sellers}
    prices = {offer: np.full(WEEKS, offer.price) for offer in everything}
    prices |= {offer: _price_history(offer, promos[offer], rng) for offer in best_sellers}
    kinds = {offer.product.kind for offer in best_sellers}
    seasons = {kind: np.array([seasonal_demand(kind, week) for week in weeks]) for kind in kinds}

    for offer in best_sellers:
        product, price = offer.product, prices[offer]
        demand = _usual_units(offer) * seasons[product.kind] / product.kind.demand
        demand *= (price / offer.price) ** -product.elasticity * PROMO_LIFT ** promos[offer]
        rival_prices = [""] * WEEKS
        if rivals := [prices[rival] for rival in offers[product.number] if rival is not offer]:
            lowest = np.min(rivals, axis=0)
            demand *= (lowest / product.price) ** RIVAL_ELASTICITY * CHEAPEST_LIFT ** (
                price < lowest
            )
            rival_prices = _printed(lowest)
        units = rng.poisson(demand * rng.lognormal(0, 0.1, WEEKS)).tolist()
        cost = f"{offer.cost:.2f}"
        for day, sold, asked, promo, rival_price in zip(
            dates, units, _printed(price), promos[offer].tolist(), rival_prices, strict=True
        ):
            yield offer.shop.slug, offer.sku, day, sold, asked, cost, promo, rival_price


def _usual_units(offer: Offer) -> float:
    product = offer.product
    reach = product.kind.demand * offer.shop.range[product.kind.department.name] ** 0.5
    return float(UNITS_SCALE * reach * product.popularity / product.price**0.25)


def _promo_weeks(rng: np.random.Generator) -> NDArray[np.int64]:
    promos = rng.binomial(1, PROMO_CHANCE, WEEKS)
    promos[-1] = 0
    return promos


def _price_history(offer: Offer, promos: NDArray[np.int64], rng: np.random.Generator) -> Weekly:
    spells = np.cumsum(rng.random(WEEKS) < REPRICE_CHANCE)
    levels = offer.price * rng.lognormal(0, PRICE_SPREAD, spells[-1] + 1)
    levels[-1] = offer.price
    amounts = np.maximum(levels[spells] * (1 - PROMO_DISCOUNT * promos), 1.05 * offer.cost)
    return np.array([shelf_price(amount) for amount in amounts[:-1].tolist()] + [offer.price])


def _printed(prices: Weekly) -> list[str]:
    return [f"{price:.2f}" for price in prices.tolist()]
