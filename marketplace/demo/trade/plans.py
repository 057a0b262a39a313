"""Who orders what, and when."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from random import Random

from django.db.models import QuerySet

from catalog.models import Offer
from marketplace.demo.trade import fates
from marketplace.demo.vocabulary import load_shops
from reviews.models import Review

DAYS = 90
ORDERS_OF_REVIEWERS = 45
REVIEWERS_OF_A_SHOP = 11  # enough for a public grade
ORDERS_OF_GUESTS = 115
# No order sells an offer out, which would put a gap in its invented price history.
_AMPLE_STOCK = 20
_OWNER_SHOP_SHARE = 0.5
_SECOND_SHOP_SHARE = 0.25
_ACCESSORIES = ("Mice", "Keyboards", "Headphones", "Backpacks")
_BEFORE_A_REVIEW = timedelta(days=8)


class Paying(Enum):
    CASH = auto()
    TRANSFER = auto()
    NEVER = auto()  # a transfer that does not come


# Days ago, how it is paid and what follows. The first list is the printed shopper's, and all are
# with the printed owner's shop, so that both see every state.
_SHOPPER_SCENES = (
    (74, Paying.TRANSFER, fates.returned),
    (52, Paying.CASH, fates.called_off),
    (33, Paying.TRANSFER, fates.scratched),
    (15, Paying.CASH, fates.delivered),
    (2.5, Paying.CASH, fates.discussed),
    (1.5, Paying.NEVER, fates.delivered),
)
_GUEST_SCENES = (
    (61, Paying.CASH, fates.refused),
    (47, Paying.NEVER, fates.delivered),
    (40, Paying.CASH, fates.return_declined),
    (26, Paying.TRANSFER, fates.turned_down),
    (13, Paying.CASH, fates.return_asked),
    (12, Paying.TRANSFER, fates.missing),
    (10, Paying.TRANSFER, fates.return_approved),
    (7, Paying.CASH, fates.return_asked),
    (5, Paying.CASH, fates.ignored),
    (3, Paying.NEVER, fates.delivered),
    (2, Paying.TRANSFER, fates.called_off),
    (1.4, Paying.CASH, fates.ignored),
    (0.8, Paying.CASH, fates.accepted),
    (0.1, Paying.CASH, fates.delivered),
)
_FATES = {
    fates.delivered: 76,
    fates.discussed: 8,
    fates.returned: 5,
    fates.called_off: 4,
    fates.scratched: 3,
    fates.refused: 2,
    fates.turned_down: 2,
}


@dataclass(frozen=True)
class Plan:
    time: datetime
    units: dict[int, int]  # by offer
    paying: Paying
    fate: fates.Fate  # of its first part. The others are simply delivered
    user_id: int | None = None


def plan_orders(now: datetime, shopper_id: int, owner_shop: str, rng: Random) -> list[Plan]:
    shops = [each.slug for each in load_shops() if not each.is_abroad]
    offers = Offer.objects.public().filter(shop__slug__in=shops, stock__gte=_AMPLE_STOCK)
    goods, accessories, by_listing = defaultdict(list), defaultdict(list), {}
    fields = ("id", "listing", "shop__slug", "listing__category_path")
    for id_, listing_id, shop, path in offers.order_by("id").values_list(*fields):
        goods[shop].append(id_)
        by_listing[listing_id] = id_
        if path.endswith(_ACCESSORIES):
            accessories[shop].append(id_)

    def cart(shop: str, choice: dict[str, list[int]], *, is_split: bool = False) -> dict[int, int]:
        ids = rng.sample(choice[shop], rng.choice((1, 1, 2)))
        if is_split:
            ids.append(rng.choice(choice[rng.choice([each for each in choice if each != shop])]))
        return {id_: rng.choice((1, 1, 1, 2)) for id_ in ids}

    plans = list(_before_reviews(now, by_listing, rng))
    for shop, ids in goods.items():
        plans += _before_shop_reviews(now, shop, accessories.get(shop, ids), rng)
    for at, (ago, paying, fate) in enumerate(_SHOPPER_SCENES):
        units = cart(owner_shop, accessories, is_split=at % 2 == 1)
        plans.append(Plan(now - timedelta(ago), units, paying, fate, shopper_id))
    for ago, paying, fate in _GUEST_SCENES:
        plans.append(Plan(now - timedelta(ago), cart(owner_shop, accessories), paying, fate))
    for _ in range(ORDERS_OF_GUESTS):
        shop = owner_shop if rng.random() < _OWNER_SHOP_SHARE else rng.choice(shops)
        (fate,) = rng.choices(list(_FATES), list(_FATES.values()))
        # A few cancelled laptops would outweigh all else in the owner's charts.
        is_small = shop == owner_shop and fate not in (fates.delivered, fates.discussed)
        choice = accessories if is_small else goods
        units = cart(shop, choice, is_split=rng.random() < _SECOND_SHOP_SHARE)
        time = now - timedelta(rng.triangular(0, DAYS, 0))  # the store is growing
        plans.append(Plan(time, units, _paying(rng), fate))
    return sorted(plans, key=lambda plan: plan.time)


def _before_reviews(now: datetime, offers: dict[int, int], rng: Random) -> Iterator[Plan]:
    """Of the most reviewed products, one of whose newest reviews so is a verified purchase."""
    newest_first = _recent_reviews(now).order_by("-listing__product__rating_count", "-time")
    chosen: dict[int, Plan] = {}
    for product_id, listing_id, user_id, time in newest_first.values_list(
        "listing__product", "listing", "user", "time"
    ):
        if time and listing_id in offers and product_id not in chosen:
            units = {offers[listing_id]: 1}
            chosen[product_id] = Plan(
                time - _BEFORE_A_REVIEW, units, _paying(rng), fates.delivered, user_id
            )
            yield chosen[product_id]
            if len(chosen) == ORDERS_OF_REVIEWERS:
                return


def _before_shop_reviews(
    now: datetime, shop: str, offers: list[int], rng: Random
) -> Iterator[Plan]:
    reviews = _recent_reviews(now).filter(shop__slug=shop, listing=None, rating__isnull=False)
    for user_id, time in reviews.order_by("-time").values_list("user", "time")[
        :REVIEWERS_OF_A_SHOP
    ]:
        if time:
            units = {rng.choice(offers): 1}
            yield Plan(time - _BEFORE_A_REVIEW, units, Paying.CASH, fates.delivered, user_id)


def _recent_reviews(now: datetime) -> QuerySet[Review]:
    since = now - timedelta(DAYS) + _BEFORE_A_REVIEW
    return Review.objects.published().filter(time__gt=since).exclude(text="")


def _paying(rng: Random) -> Paying:
    return rng.choice((Paying.CASH, Paying.TRANSFER))
