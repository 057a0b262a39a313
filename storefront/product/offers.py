"""A product's offers, each in its shop's own words and pictures, with its delivery."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from catalog.attributes import likeness
from catalog.cards import offer_order
from catalog.models import Listing, Offer
from core.compiled import Slot
from core.joint_query import Parts
from core.locales import language
from recommend.shops import expectation
from recommend.steps import History
from shops.delivery.zones import Destination
from shops.models import DeliveryRule, mean_rating
from storefront.front.directory import steady_stars
from storefront.product.best_offer import (
    Stock,
    Terms,
    Verdict,
    best_offer,
    judged_rating,
    merits,
    standing,
)
from storefront.product.delivery import Quote, quote

Likeness = frozenset[tuple[str, str]]

_OFFER_FIELDS = (
    *("id", "listing", "sku", "barcode", "options", "title", "picture", "condition", "warranty"),
    *("price", "list_price", "stock", "availability", "in_stock", "shop", "shop__slug"),
    *("shop__name", "shop__rating_sum", "shop__rating_count", "shop__return_days"),
    *("reserved", "is_bulky", "shop__verified_sum", "shop__verified_count", "shop__grade"),
)
_RULE_FIELDS = (
    *("id", "shop", "name", "is_pickup", "note", "countries", "towns", "postcodes", "per_order"),
    *("per_item", "per_bulky_item", "takes_bulky", "free_from", "min_days", "max_days"),
)


@dataclass
class ShownOffer:
    """`offer`, `listing` and `rules` are rows, which cost a fraction of what models do."""

    offer: Any
    listing: Any
    rules: Sequence[Any]
    place: Destination
    likeness: Likeness

    @property
    def title(self) -> str:
        return str(self.offer.title or self.listing.title)

    @cached_property
    def pictures(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.offer.picture, *self.listing.pictures])))

    @property
    def picture(self) -> str | None:
        return self.pictures[0] if self.pictures else None

    @property
    def was_price(self) -> int | None:
        was: int | None = self.offer.list_price
        return was if was and was > self.offer.price else None

    @property
    def warranty(self) -> str:
        return _warranty_text(self.offer.warranty, language())

    @property
    def shop_rating(self) -> float | None:
        return mean_rating(self.offer.shop__rating_sum, self.offer.shop__rating_count)

    @property
    def shop_verified_rating(self) -> float | None:
        return mean_rating(self.offer.shop__verified_sum, self.offer.shop__verified_count)

    @property
    def unreserved(self) -> int | None:
        """On the shelf, and not ordered yet. None if they are not counted."""
        on_hand: int | None = self.offer.stock
        return None if on_hand is None else max(on_hand - int(self.offer.reserved), 0)

    @property
    def stock(self) -> Stock:
        if not self.offer.in_stock:
            return Stock.OUT_OF_STOCK
        takes_backorders = self.offer.availability == Offer.Availability.BACKORDER
        is_awaited = takes_backorders and not self.unreserved
        return Stock.BACKORDER if is_awaited else Stock.IN_STOCK

    @cached_property
    def quote(self) -> Quote:
        return quote(self.rules, self.place, self.offer.price, is_bulky=self.offer.is_bulky)

    @property
    def delivered_price(self) -> int | None:
        return self.offer.price + self.quote.cheapest.charge if self.quote.cheapest else None

    @cached_property
    def terms(self) -> Terms:
        return Terms(
            id=self.offer.id,
            total=self.delivered_price or self.offer.price,
            condition=self.offer.condition,
            stock=self.stock,
            reach=self.quote.reach,
            days=self.quote.cheapest.rule.max_days if self.quote.cheapest else 0,
            rating=judged_rating(self.offer.shop__verified_sum, self.offer.shop__verified_count),
            grade=self.offer.shop__grade,
        )


@dataclass(frozen=True)
class Comparison:
    """One variant's offers, the best first."""

    offers: list[ShownOffer]
    verdict: Verdict | None


def offer_sources(product: Slot) -> Parts:
    shops = Listing.objects.filter(product=product).values("shop")
    return {
        "offers": Offer.objects.public()
        .filter(listing__product=product)
        .values_list(*_OFFER_FIELDS),
        "rules": DeliveryRule.objects.filter(shop__in=shops).order_by().values_list(*_RULE_FIELDS),
    }


def shown_offers(
    rows: Mapping[str, list[Any]], listings: Mapping[int, Any], place: Destination
) -> list[ShownOffer]:
    """Those in stock first, and the cheapest of them, as on the product's card."""
    rules = defaultdict(list)
    for rule in sorted(rows["rules"], key=lambda rule: rule.id):
        rules[rule.shop].append(rule)
    return [
        ShownOffer(each, listings[each.listing], rules[each.shop], place, likeness(each.options))
        for each in sorted(rows["offers"], key=offer_order)
        if each.listing in listings
    ]


def by_variant(offers: Sequence[ShownOffer]) -> dict[Likeness, list[ShownOffer]]:
    variants = defaultdict(list)
    for each in offers:
        variants[each.likeness].append(each)
    return variants


def compare(alike: Sequence[ShownOffer], history: Callable[[], History]) -> Comparison:
    """The shopper's history is asked for only if there is a tie to break."""
    likings = _likings(alike, history)
    verdict = best_offer([each.terms for each in alike], likings)
    best = verdict and verdict.best

    def place(each: ShownOffer) -> tuple[bool, tuple[int, ...]]:
        return each.terms is not best, standing(each.terms, likings.get(each.terms.id, 0))

    return Comparison(sorted(alike, key=place), verdict)


def _likings(alike: Sequence[ShownOffer], history: Callable[[], History]) -> dict[int, int]:
    """By offer id, in tenths of a star, for each tie on which the shopper's ratings bear."""
    equals = defaultdict(list)
    for each in alike:
        equals[merits(each.terms)].append(each.offer)
    likings: dict[int, int] = {}
    for tied in equals.values():
        shops = [offer.shop for offer in tied]
        if len(set(shops)) == 1 or not len(history().shop_steps):
            continue
        crowd = [steady_stars(each.shop__verified_sum, each.shop__verified_count) for each in tied]
        expected = expectation(history(), np.array(shops), np.array(crowd), for_offers=True)
        if expected.is_personal:
            tenths = (round(10 * stars) for stars in expected.stars.tolist())
            likings.update(zip((offer.id for offer in tied), tenths, strict=True))
    return likings


def best_price_ids(alike: Sequence[ShownOffer]) -> set[int]:
    """Before delivery. A best price needs a rival: another shop's offer in the same condition."""
    ids = set()
    for condition in {each.offer.condition for each in alike}:
        best, *others = (each.offer for each in alike if each.offer.condition == condition)
        if best.in_stock and any(each.shop != best.shop for each in others):
            ids.add(best.id)
    return ids


@lru_cache(maxsize=1000)
def _warranty_text(written: str, _language: str) -> str:
    return Offer(warranty=written).warranty_text
