"""Simulate a year of visits: shoppers compare alternatives, buy, and go on to complements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from random import Random

import numpy as np

from marketplace.demo.offers import Offer
from marketplace.demo.seasons import HISTORY_DAYS, seasonal_demand
from marketplace.demo.shoppers import Shopper
from marketplace.demo.vocabulary import Kind

VISITS = 9300
CART_CHANCE = 0.62
CHECKOUT_CHANCE = 0.78
COMPLEMENT_CHANCE = 0.45
MOST_KINDS_IN_A_VISIT = 3

# The featured shopper is choosing a laptop: (days ago, kinds looked at, whether they bought).
FEATURED_VISITS = (
    (70, ("monitor", "keyboard"), True),
    (31, ("headphones",), True),
    (9, ("laptop",), False),
    (5, ("laptop", "backpack"), False),
    (3, ("laptop", "mouse"), False),
    (2, ("laptop",), False),
    (1, ("laptop",), False),
)


@dataclass(frozen=True)
class Event:
    shopper: Shopper
    offer: Offer
    time: datetime
    action: str
    order: str = ""


@dataclass(frozen=True)
class Visit:
    shopper: Shopper
    day: date
    kinds: Sequence[str]
    buys: bool


class Aisle:
    """The products of one kind, as a shopper picks among them."""

    def __init__(self, offers: Sequence[Sequence[Offer]], rng: np.random.Generator) -> None:
        products = [rivals[0].product for rivals in offers]
        self._offers = offers
        self._rng = rng
        self._numbers = np.array([product.number for product in products])
        self._appeal = np.log([product.popularity for product in products])
        prices = np.log([product.price for product in products])
        nouns = np.array([product.style.noun for product in products])
        self._likeness = (nouns[:, None] == nouns) - 2 * np.abs(prices[:, None] - prices)

    def shortlist(self, shopper: Shopper, length: int) -> list[Sequence[Offer]]:
        """Return the offers of the shopper's first choice, then of alternatives to it."""
        scores = self._appeal + shopper.liking[self._numbers]
        # Ranking by score plus Gumbel noise samples in proportion to exp(score).
        scores += self._rng.gumbel(size=len(scores))
        scores += self._likeness[scores.argmax()]
        return [self._offers[index] for index in np.argsort(-scores)[:length]]


def simulate_events(
    featured: Shopper,
    others: Sequence[Shopper],
    kinds: Sequence[Kind],
    offers: Sequence[Sequence[Offer]],
    today: date,
    rng: Random,
) -> list[Event]:
    noise = np.random.default_rng(rng.getrandbits(64))
    aisles = {
        kind.key: Aisle([rivals for rivals in offers if rivals[0].product.kind is kind], noise)
        for kind in kinds
    }
    visits = [
        *_plan_visits(others, kinds, today, rng),
        *(
            Visit(featured, today - timedelta(ago), route, buys)
            for ago, route, buys in FEATURED_VISITS
        ),
    ]
    visits.sort(key=lambda visit: visit.day)
    orders = (f"D{number}" for number in count(100_001))
    events = [event for visit in visits for event in _events(visit, aisles, orders, rng)]
    return sorted(events, key=lambda event: event.time)


def _plan_visits(
    shoppers: Sequence[Shopper], kinds: Sequence[Kind], today: date, rng: Random
) -> Iterator[Visit]:
    days = [today - timedelta(ago) for ago in range(HISTORY_DAYS, 0, -1)]
    # The store grows through the year, and weekends are busier.
    traffic = [
        (1 + n / HISTORY_DAYS) * (1.25 if d.weekday() > 4 else 1) for n, d in enumerate(days)
    ]
    demand = {day: np.array([seasonal_demand(kind, day) for kind in kinds]) for day in days}
    complements = {kind.key: kind.goes_with for kind in kinds}
    activity = [shopper.activity for shopper in shoppers]
    visitors = [*shoppers, *rng.choices(shoppers, activity, k=VISITS - len(shoppers))]
    for shopper, day in zip(visitors, rng.choices(days, traffic, k=VISITS), strict=True):
        route = [rng.choices(kinds, (shopper.interests * demand[day]).tolist())[0].key]
        while len(route) < MOST_KINDS_IN_A_VISIT and rng.random() < COMPLEMENT_CHANCE:
            route.append(rng.choice(complements[route[0]]))
        yield Visit(shopper, day, list(dict.fromkeys(route)), rng.random() < CHECKOUT_CHANCE)


def _events(
    visit: Visit, aisles: dict[str, Aisle], orders: Iterator[str], rng: Random
) -> Iterator[Event]:
    shopper = visit.shopper
    opening = datetime.combine(visit.day, time(), UTC)
    # Starting by 22:00 keeps the longest visit within its day.
    now = opening + timedelta(seconds=int(3600 * rng.triangular(6, 22, 19)))
    cart = []
    for step, kind in enumerate(visit.kinds):
        length = rng.randint(1, 4) if step else rng.randint(2, 5)
        seen = [
            _pick_offer(shopper, rivals, rng) for rivals in aisles[kind].shortlist(shopper, length)
        ]
        for offer in rng.sample(seen, len(seen)):
            now += timedelta(seconds=rng.randint(15, 180))
            yield Event(shopper, offer, now, "view")
        if rng.random() < CART_CHANCE:
            cart.append(seen[0])
            now += timedelta(seconds=rng.randint(10, 90))
            yield Event(shopper, seen[0], now, "cart")
    if cart and visit.buys:
        order, paid = next(orders), now + timedelta(seconds=rng.randint(60, 400))
        yield from (Event(shopper, offer, paid, "purchase", order) for offer in cart)


def _pick_offer(shopper: Shopper, rivals: Sequence[Offer], rng: Random) -> Offer:
    weights = [
        offer.price**-5
        * (2 + offer.shop.service)
        * (3 if offer.shop is shopper.favourite_shop else 1)
        for offer in rivals
    ]
    return rng.choices(rivals, weights)[0]
