"""Fits the demand curves of one shop's offers together.

An offer's effects start from its markup, move by what the shop's offers have in common, and
then by what its own sales show. Each round is one weighted least-squares step for all offers.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from pricing.demand.curves import CHEAPEST, FIXED_TERMS, PRICE, RIVAL, Demand, terms
from pricing.demand.drivers import choose_drivers
from pricing.demand.history import Groups, History, Sales
from pricing.recipe import Recipe

FLATTEST_ELASTICITY = -0.2

_ELASTICITY_WITHOUT_COST = -2.5
_MARKUP_ELASTICITIES = (-6.0, -1.2)
# The part of the buyers lost to a higher price who are assumed to go to the rival.
_SHARE_LOST_TO_RIVAL = 0.4
# Standard deviations of each term's effect: the fixed terms', then any driver's.
_SPREAD_OF_SHOPS = (1.0, 0.5, 0.25, 0.3, 0.3)
_SPREAD_OF_OFFERS = (0.9, 0.5, 0.1, 0.15, 0.05)
_FIRST_NOISE_VARIANCE = 0.1
_NOISE_VARIANCES = (1e-3, 2.0)
_NOISE_SPREAD = 0.15
_LEVEL_DRIFT = 0.2
_PINNING_PRECISION = 1e9


@dataclass(frozen=True)
class _Observations:
    """Counts restated as log rates, each with the weight that its precision earns it."""

    log_rate: Floats
    weight: Floats


@dataclass(frozen=True)
class _Likelihood:
    """Each offer's normal equations, with its base eliminated."""

    information: Floats
    score: Floats


@dataclass(frozen=True)
class _Belief:
    """Each offer's effects, as a normal distribution."""

    mean: Floats
    covariance: Floats

    @property
    def variance(self) -> Floats:
        return np.diagonal(self.covariance, axis1=1, axis2=2)


def fit_demand(history: History, recipe: Recipe) -> Demand:
    sales, offers = history.sales, history.sales.by_offer
    drivers = choose_drivers(sales)
    values = terms(sales, drivers)
    departures = offers.centred(values)
    expected = _effects_from_markup(sales, len(values))
    assumed_spread = _by_term(_SPREAD_OF_OFFERS, len(values)) ** 2

    spread = assumed_spread
    noise = np.full(len(expected), _FIRST_NOISE_VARIANCE)
    # Each row's own log rate, noise included, which the rounds refine along with the effects.
    row_rate = np.log((sales.units + offers.to_rows(offers.mean(sales.units))) / 2 + 0.01)
    for _ in range(recipe.fit_rounds):
        row_noise = offers.to_rows(noise)
        seen = _observe(sales.units, row_rate, row_noise)
        likelihood = _likelihood(offers, departures, seen)
        prior = expected + _shop_shift(likelihood, expected, spread)
        belief = _combine(likelihood, prior, np.broadcast_to(1 / spread, prior.shape))
        _, residual = _base_and_residual(offers, departures, belief.mean, seen)

        refined = seen.log_rate - residual * (1 - row_noise * seen.weight)
        row_rate += np.clip(refined - row_rate, -1, 1)
        noise = _next_noise(offers, noise, residual, seen.weight)
        scatter = np.sum((belief.mean - prior) ** 2 + belief.variance, axis=0)
        spread = (scatter + recipe.spread_weight * assumed_spread) / (
            len(prior) + recipe.spread_weight
        )

    effects = _with_sensible_signs(likelihood, prior, spread)
    base, residual = _base_and_residual(offers, departures, effects, seen)
    return Demand(
        period_days=history.period_days,
        drivers=drivers,
        offer_ids=sales.offer_id[offers.first],
        base=base + _drift(sales, residual, seen.weight, recipe.half_life_days),
        effects=effects,
        centres=offers.mean(values).T,
        noise_variance=noise,
        elasticity_error=np.sqrt(belief.variance[:, PRICE]),
        slopes_down=belief.mean[:, PRICE] < FLATTEST_ELASTICITY,
    )


def _by_term(values: tuple[float, ...], count: int) -> Floats:
    return np.array(values)[np.minimum(np.arange(count), FIXED_TERMS)]


def _effects_from_markup(sales: Sales, count: int) -> Floats:
    """The elasticity at which the owner's usual markup would be the best one."""
    margin = 1 - sales.by_offer.mean(sales.cost / sales.price)
    elasticity = np.clip(-1 / np.maximum(margin, 1e-6), *_MARKUP_ELASTICITIES)
    effects = np.zeros((len(margin), count))
    effects[:, PRICE] = np.nan_to_num(elasticity, nan=_ELASTICITY_WITHOUT_COST)
    effects[:, RIVAL] = -_SHARE_LOST_TO_RIVAL * effects[:, PRICE]
    return effects


def _observe(units: Floats, row_rate: Floats, noise: Floats) -> _Observations:
    """Small counts are weighed as in Poisson regression, large ones as in a fit of logarithms."""
    uncertainty = 1 / (1 / noise + np.exp(row_rate))
    mean = np.exp(row_rate + uncertainty / 2)
    return _Observations(row_rate + units / mean - 1, 1 / (noise + 1 / mean))


def _likelihood(offers: Groups, departures: Floats, seen: _Observations) -> _Likelihood:
    centres = offers.sum(departures * seen.weight) / offers.sum(seen.weight)
    centred = departures - offers.to_rows(centres)
    weighted = centred * seen.weight
    information = np.array([offers.sum(weighted * term) for term in centred])
    return _Likelihood(information.T, offers.sum(weighted * seen.log_rate).T)


def _combine(likelihood: _Likelihood, prior: Floats, precision: Floats) -> _Belief:
    diagonal = precision[:, :, None] * np.eye(prior.shape[1])
    covariance = np.linalg.inv(likelihood.information + diagonal)
    mean = np.einsum("oij,oj->oi", covariance, likelihood.score + precision * prior)
    return _Belief(mean, covariance)


def _shop_shift(likelihood: _Likelihood, expected: Floats, spread: Floats) -> Floats:
    """How far the shop's offers as a whole depart from the expected effects."""
    precision = 1 / spread
    alone = _combine(likelihood, expected, np.broadcast_to(precision, expected.shape))
    information = np.sum(
        np.diag(precision) - np.outer(precision, precision) * alone.covariance, axis=0
    )
    information += np.diag(_by_term(_SPREAD_OF_SHOPS, len(spread)) ** -2)
    return np.linalg.solve(information, precision * np.sum(alone.mean - expected, axis=0))


def _base_and_residual(
    offers: Groups, departures: Floats, effects: Floats, seen: _Observations
) -> tuple[Floats, Floats]:
    unexplained = seen.log_rate - np.sum(departures * offers.to_rows(effects.T), axis=0)
    base = offers.mean(unexplained, seen.weight)
    return base, unexplained - offers.to_rows(base)


def _next_noise(offers: Groups, noise: Floats, residual: Floats, weight: Floats) -> Floats:
    """A scoring step for each offer's variance, shrunk to the shop's as far as it is unsure."""
    information = offers.sum(weight**2)
    excess = offers.sum((weight * residual) ** 2) - offers.sum(weight) * (1 - 1 / offers.sizes)
    own = noise + excess / information
    # Small counts have heavy tails, so they tell less about the noise than normal errors would.
    tails = offers.sum(weight * (1 - offers.to_rows(noise) * weight) ** 3)
    precision = 1 / (_NOISE_SPREAD**2 + (2 * information + tails) / information**2)
    shop = np.average([_FIRST_NOISE_VARIANCE, *own], weights=[_NOISE_SPREAD**-2, *precision])
    shrunk: Floats = np.clip(shop + _NOISE_SPREAD**2 * precision * (own - shop), *_NOISE_VARIANCES)
    return (noise + shrunk) / 2  # half a step, or it can swing between rounds


def _with_sensible_signs(likelihood: _Likelihood, prior: Floats, spread: Floats) -> Floats:
    """A higher price never sells more, nor a cheaper rival. The other effects are refitted."""
    lowest, highest = np.full(len(spread), -np.inf), np.full(len(spread), np.inf)
    lowest[[RIVAL, CHEAPEST]] = 0
    highest[PRICE] = FLATTEST_ELASTICITY
    pinned: Mask = np.zeros(prior.shape, bool)
    bounded = prior
    for _ in range(FIXED_TERMS):  # pinning one of the three can push another over its bound
        precision = np.where(pinned, _PINNING_PRECISION, 1 / spread)
        effects = _combine(likelihood, np.where(pinned, bounded, prior), precision).mean
        bounded = np.clip(effects, lowest, highest)
        pinned |= bounded != effects
    return bounded


def _drift(sales: Sales, residual: Floats, weight: Floats, half_life_days: float) -> Floats:
    """How far an offer's later sales lie from its whole history's level."""
    offers = sales.by_offer
    age = offers.to_rows(sales.day[offers.last]) - sales.day
    recent = weight * 0.5 ** (age / half_life_days)
    return offers.sum(recent * residual) / (offers.sum(recent) + _LEVEL_DRIFT**-2)
