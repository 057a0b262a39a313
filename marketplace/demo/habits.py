"""Simulate what single visits do not show: things bought again and again, and this week's fads."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from random import Random

from marketplace.demo.browsing import Event
from marketplace.demo.offers import Offer
from marketplace.demo.shoppers import Shopper

# The kinds that wear out or get lost, and after about how many days.
REBOUGHT_AFTER = {"tshirt": 45, "mug": 70, "bottle": 90, "sneaker": 130}
REBUY_CHANCE = 0.4
FADS = 30
FAD_DAYS = 5
# The featured shopper's own: a kind, and how many days ago they bought the same product.
FEATURED_PURCHASES = (("tshirt", (140, 96, 48)), ("bottle", (190, 98)))


def simulate_habits(
    events: Sequence[Event],
    featured: Shopper,
    others: Sequence[Shopper],
    today: date,
    rng: Random,
) -> list[Event]:
    """More events, to go beside these."""
    midnight = datetime.combine(today, time(), UTC)
    purchases = [e for e in events if e.action == "purchase" and e.shopper is not featured]
    repeats = [*_repeats(purchases, midnight, rng), *_featured(purchases, featured, midnight)]
    orders = (f"R{number}" for number in count(100_001))
    return [
        *(
            Event(shopper, offer, when, "purchase", next(orders))
            for shopper, offer, when in repeats
        ),
        *_fads(purchases, others, midnight, rng),
    ]


def _repeats(
    purchases: Sequence[Event], end: datetime, rng: Random
) -> Iterator[tuple[Shopper, Offer, datetime]]:
    for first in purchases:
        days, when = REBOUGHT_AFTER.get(first.offer.product.kind.key), first.time
        while days and rng.random() < REBUY_CHANCE:
            when += timedelta(round(days * rng.lognormvariate(0, 0.25)))
            if when < end:
                yield first.shopper, first.offer, when


def _featured(
    purchases: Sequence[Event], featured: Shopper, end: datetime
) -> Iterator[tuple[Shopper, Offer, datetime]]:
    for kind, days_ago in FEATURED_PURCHASES:
        offers = (each.offer for each in purchases if each.offer.product.kind.key == kind)
        favourite = max(offers, key=lambda offer: offer.product.popularity)
        yield from ((featured, favourite, end - timedelta(ago)) for ago in days_ago)


def _fads(
    purchases: Sequence[Event], shoppers: Sequence[Shopper], end: datetime, rng: Random
) -> Iterator[Event]:
    offers = {each.offer.product: each.offer for each in purchases}
    for offer in rng.sample(list(offers.values()), FADS):
        for shopper in rng.sample(shoppers, rng.randint(6, 14)):
            ago = timedelta(seconds=rng.randint(1, FAD_DAYS * 86_400))
            yield Event(shopper, offer, end - ago, "view")
