"""A product's offers, each in its shop's own words and pictures."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import F

from catalog.attributes import likeness
from catalog.cards import offer_order
from catalog.models import Offer

Likeness = frozenset[tuple[str, str]]


@dataclass
class ShownOffer:
    offer: Offer
    title: str
    pictures: list[str]
    likeness: Likeness
    badge: str = ""

    @property
    def picture(self) -> str | None:
        return self.pictures[0] if self.pictures else None

    @property
    def is_best_price(self) -> bool:
        return bool(self.badge)


def shown_offers(galleries: Mapping[int, list[str]]) -> list[ShownOffer]:
    """Given each listing's pictures by its id, their public offers, the best first."""
    offers: Iterable[Any] = (
        Offer.objects.public()
        .filter(listing__in=galleries)
        .select_related("shop")
        .defer("planned_prices", "shop__description", "shop__return_policy")
        .annotate(listing_title=F("listing__title"))
    )
    shown = [
        ShownOffer(
            offer,
            offer.title or offer.listing_title,
            list(dict.fromkeys(filter(None, [offer.picture, *galleries[offer.listing_id]]))),
            likeness(offer.options),
        )
        for offer in sorted(offers, key=offer_order)
    ]
    for alike in by_variant(shown).values():
        _award_badges(alike)
    return shown


def by_variant(offers: list[ShownOffer]) -> dict[Likeness, list[ShownOffer]]:
    variants = defaultdict(list)
    for each in offers:
        variants[each.likeness].append(each)
    return variants


def _award_badges(alike: list[ShownOffer]) -> None:
    """A best price needs a rival: another shop's offer in the same condition."""
    conditions = {each.offer.condition for each in alike}
    for condition in conditions:
        best, *others = (each for each in alike if each.offer.condition == condition)
        if best.offer.in_stock and any(each.offer.shop_id != best.offer.shop_id for each in others):
            best.badge = f"Best {condition} price" if len(conditions) > 1 else "Best price"
