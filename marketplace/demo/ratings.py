"""Let shoppers review what they bought, and the shops they bought it from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from random import Random

from marketplace.demo.browsing import Event
from marketplace.demo.review_texts import ReviewWriter

PRODUCT_REVIEWS = 10_000
SHOP_REVIEWS = 2500
STARS_ONLY_SHARE = 0.14
TEXT_ONLY_SHARE = 0.03
WAIT_HOURS = (72, 400)


@dataclass(frozen=True)
class Review:
    cause: Event
    sku: str  # empty when it is about the shop
    stars: int | None
    title: str
    text: str
    time: datetime


def invent_reviews(events: Sequence[Event], today: date, rng: Random) -> list[Review]:
    writer = ReviewWriter(rng)
    # Buyers come first. The rest looked online and bought over the counter.
    causes = sorted(rng.sample(events, len(events)), key=lambda event: event.action != "purchase")
    reviews = [
        *_reviews(causes, today, writer, rng, about_shop=False),
        *_reviews(causes, today, writer, rng, about_shop=True),
    ]
    return sorted(reviews, key=lambda review: review.time)


def _reviews(
    causes: Sequence[Event], today: date, writer: ReviewWriter, rng: Random, *, about_shop: bool
) -> Iterator[Review]:
    wanted = SHOP_REVIEWS if about_shop else PRODUCT_REVIEWS
    write = writer.about_shop if about_shop else writer.about_product
    reviewed = set()
    for cause in causes:
        offer = cause.offer
        subject = (cause.shopper, offer.shop if about_shop else offer.product)
        time = cause.time + timedelta(hours=rng.randint(*WAIT_HOURS))
        if subject in reviewed or time.date() >= today:
            continue
        reviewed.add(subject)
        stars = _stars(cause, rng, about_shop=about_shop)
        form = rng.random()
        title, text = ("", "") if form < STARS_ONLY_SHARE else write(offer, stars)
        shown_stars = None if form > 1 - TEXT_ONLY_SHARE else stars
        yield Review(cause, "" if about_shop else offer.sku, shown_stars, title, text, time)
        if len(reviewed) == wanted:
            return


def _stars(cause: Event, rng: Random, *, about_shop: bool) -> int:
    shopper, product, service = cause.shopper, cause.offer.product, cause.offer.shop.service
    if about_shop:
        merit = 3.9 + service
    else:
        taste = float(shopper.liking[product.number])
        merit = 3.65 + 0.75 * product.quality + 0.25 * service + 0.2 * taste
    # Now and then a unit is faulty or a parcel goes astray, whatever the merit.
    mishap = 2.5 if rng.random() < 0.07 else 0
    return min(5, max(1, round(rng.gauss(merit + shopper.leniency - mishap, 0.75))))
