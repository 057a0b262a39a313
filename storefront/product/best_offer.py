"""Which of one variant's offers is the best, and why.

templates/storefront/product/best_offer_rule.html tells shoppers the same rule: change both.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from storefront.product.delivery import Reach

NEAR_PERCENT = 2
CLEARLY_BETTER_TENTHS = 5
CLEARLY_SOONER_DAYS = 3
FEWEST_RATINGS = 5

# A shop with no public grade stands with the average ones.
_GRADES = {"good": 1, "bad": -1}

CONDITIONS = ("new", "refurbished", "used")
_REACHES = {reach: place for place, reach in enumerate(Reach)}


class Stock(StrEnum):
    IN_STOCK = "in_stock"
    BACKORDER = "backorder"
    OUT_OF_STOCK = "out_of_stock"


class Reason(StrEnum):
    ONLY_OFFER = "only_offer"
    LOWEST_PRICE = "lowest_price"
    SAME_PRICE = "same_price"
    FASTER = "faster"
    BETTER_RATED = "better_rated"
    BETTER_GRADED = "better_graded"


class Terms(NamedTuple):
    """All that the rule knows about an offer."""

    id: int
    total: int  # with delivery, where that is known
    condition: str
    stock: Stock
    reach: Reach
    days: int = 0  # at the latest, where that is known
    rating: int | None = None  # see `judged_rating`
    grade: str = ""  # the shop's public one

    @property
    def rank(self) -> int:
        return _GRADES.get(self.grade, 0)

    @property
    def can_be_best(self) -> bool:
        return self.stock is Stock.IN_STOCK and self.reach in (Reach.DELIVERS, Reach.NOT_STATED)


class Verdict(NamedTuple):
    best: Terms
    reason: Reason
    extra: int = 0  # what it costs more than the cheapest of its kind
    is_personal: bool = False  # for other shoppers, an equal offer is the best


def judged_rating(verified_sum: float, count: int) -> int | None:
    """In tenths of a star. A shop with few verified ratings is not judged by them."""
    return round(10 * round(verified_sum / count, 1)) if count >= FEWEST_RATINGS else None


def merits(offer: Terms) -> tuple[int, ...]:
    """Those that can be had first, then by their kind, the cheapest, fastest and best graded."""
    return (
        not offer.can_be_best,
        offer.stock is Stock.OUT_OF_STOCK,
        _REACHES[offer.reach],
        CONDITIONS.index(offer.condition),
        offer.total,
        offer.days,
        -offer.rank,
    )


def standing(offer: Terms, liking: int = 0) -> tuple[int, ...]:
    """Sorts offers. `liking` is how well the shopper should like the offer's shop."""
    return (*merits(offer), -liking, -(offer.rating or 0), offer.id)


def best_offer(offers: Sequence[Terms], likings: Mapping[int, int] | None = None) -> Verdict | None:
    """`likings` go by offer id. They choose only among equals, so the price is everyone's."""
    able = sorted((each for each in offers if each.can_be_best), key=standing)
    if not able:
        return None
    cheapest = able[0]
    if len(offers) == 1:
        return Verdict(cheapest, Reason.ONLY_OFFER)
    near = [
        each
        for each in able[1:]
        if (each.reach, each.condition) == (cheapest.reach, cheapest.condition)
        and 100 * each.total <= (100 + NEAR_PERCENT) * cheapest.total
    ]
    if better := [each for each in near if _has_clearly_better_shop(each, cheapest)]:
        best = max(better, key=lambda each: (each.rank, each.rating or 0))
        reason = Reason.BETTER_GRADED if best.rank > cheapest.rank else Reason.BETTER_RATED
        return _to_taste(Verdict(best, reason, best.total - cheapest.total), better, likings)
    if sooner := [
        each
        for each in near
        if each.days + CLEARLY_SOONER_DAYS <= cheapest.days
        and not _has_clearly_better_shop(cheapest, each)
    ]:
        best = min(sooner, key=lambda each: each.days)
        return _to_taste(Verdict(best, Reason.FASTER, best.total - cheapest.total), sooner, likings)
    verdict = Verdict(cheapest, _why_first(cheapest, near[0]) if near else Reason.LOWEST_PRICE)
    return _to_taste(verdict, near, likings)


def _to_taste(
    verdict: Verdict, rivals: Sequence[Terms], likings: Mapping[int, int] | None
) -> Verdict:
    if not likings:
        return verdict
    equals = [each for each in rivals if merits(each) == merits(verdict.best)]
    best = max([verdict.best, *equals], key=lambda each: likings.get(each.id, 0))
    if best is verdict.best:
        return verdict
    reason = verdict.reason if verdict.extra else Reason.SAME_PRICE
    return Verdict(best, reason, verdict.extra, is_personal=True)


def _has_clearly_better_shop(one: Terms, other: Terms) -> bool:
    if one.rank != other.rank:
        return one.rank > other.rank
    if one.rating is None or other.rating is None:
        return False
    return one.rating >= other.rating + CLEARLY_BETTER_TENTHS


def _why_first(first: Terms, second: Terms) -> Reason:
    if first.total < second.total:
        return Reason.LOWEST_PRICE
    if first.days < second.days:
        return Reason.FASTER
    if first.rank > second.rank:
        return Reason.BETTER_GRADED
    if first.rating and second.rating and first.rating > second.rating:
        return Reason.BETTER_RATED
    return Reason.SAME_PRICE
