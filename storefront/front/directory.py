"""The shops that have something for sale, and their cards."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Lower
from django.urls import reverse

from catalog.models import Offer
from core.refreshing import Refreshing
from reviews.grades.wording import grade_tag
from shops.models import Shop
from storefront.cards import picture_url

# A shop starts with a few middling ratings, so that one review cannot put it first.
PRIOR_RATINGS = 5
PRIOR_STARS = 3.5
BEST_RATED_KEPT = 100
_SHOWN_FIELDS = (
    *("slug", "name", "description", "logo", "return_days"),
    *("rating_count", "rating_sum", "grade"),
)


@dataclass(frozen=True, slots=True)
class ShopCard:
    name: str
    url: str
    logo: str | None
    description: str
    rating: float | None
    rating_count: int
    grade_tag: str
    return_days: int | None
    reason: str  # why it is suggested, if it is

    @classmethod
    def of(cls, shop: Shop, reason: str = "") -> "ShopCard":
        return cls(
            name=shop.name,
            url=_address(shop.slug),
            logo=picture_url(shop.logo, "small"),
            description=shop.description,
            rating=shop.rating,
            rating_count=shop.rating_count,
            grade_tag=grade_tag(shop.grade),
            return_days=shop.return_days,
            reason=reason,
        )


def steady_stars(rating_sum: Any, rating_count: Any) -> Any:
    """From numbers, or from a query's columns."""
    return (rating_sum + PRIOR_RATINGS * PRIOR_STARS) / (rating_count + PRIOR_RATINGS)


def selling_shops(name: str = "", *, by_name: bool = False) -> QuerySet[Shop]:
    """Those whose name holds every word of `name`, the best rated first."""
    sells = Exists(Offer.objects.public().filter(shop=OuterRef("id")))
    shops = Shop.objects.filter(sells).only(*_SHOWN_FIELDS)
    for word in set(name.split()):
        shops = shops.filter(name__iregex=re.escape(word))  # SQLite's LIKE folds only ASCII
    stars = steady_stars(F("rating_sum"), F("rating_count"))
    return shops.order_by(*([] if by_name else [stars.desc()]), Lower("name"), "id")


best_rated_shops = Refreshing(lambda: list(selling_shops()[:BEST_RATED_KEPT]))


@lru_cache(maxsize=2000)
def _address(slug: str) -> str:
    return reverse("shop", args=[slug])
