"""Shops for you, each with its reason in words."""

from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext, gettext_noop

from recommend.lists import Lists
from recommend.shops import ShopTaste, ShopWhy
from shops.delivery.coverage import Coverage
from shops.models import Shop
from storefront.front.directory import (
    BEST_RATED_KEPT,
    ShopCard,
    best_rated_shops,
    selling_shops,
    steady_stars,
)
from storefront.reasons import isolated, shortened

_SHOWN = 4
_WORDS = {
    ShopWhy.RATED_BY_YOU: gettext_noop("You rated this shop well"),
    ShopWhy.ALSO_LIKED: gettext_noop("Liked by shoppers who liked %(shop)s"),
    ShopWhy.FITS_RATINGS: gettext_noop("Based on your ratings of other shops"),
    ShopWhy.FAMILIAR: gettext_noop("Sells something that you viewed or bought"),
    ShopWhy.WELL_RATED: gettext_noop("Rated well by shoppers"),
    ShopWhy.DISCOVER: gettext_noop("A shop to discover"),
}


class SuggestedShop(NamedTuple):
    shop: Shop
    why: ShopWhy
    named: Shop | None  # the shop that the reason refers to

    @property
    def text(self) -> str:
        name = isolated(shortened(self.named.name)) if self.named else ""
        return gettext(_WORDS[self.why]) % {"shop": name}

    @property
    def card(self) -> ShopCard:
        return ShopCard.of(self.shop, self.text)


def suggested_shops(lists: Lists, coverage: Coverage) -> list[SuggestedShop]:
    """Of the best rated shops and the shopper's own leads, those that may deliver to them."""
    taste = ShopTaste(lists.history, lists.shelf)
    shops = {shop.id: shop for shop in best_rated_shops.get()}
    if len(shops) == BEST_RATED_KEPT and (others := taste.leads() - shops.keys()):
        shops |= {shop.id: shop for shop in selling_shops().filter(id__in=others)}
    ids = list(filter(coverage.reaches, shops))
    crowd = [steady_stars(shops[id_].rating_sum, shops[id_].rating_count) for id_ in ids]
    return [
        SuggestedShop(shops[id_], reason.why, shops.get(reason.shop_id))
        for id_, reason in taste.choose(np.array(ids, int), np.array(crowd))
    ]


def shop_row(lists: Lists, coverage: Coverage) -> tuple[list[ShopCard], bool]:
    """The first few, and whether any is there for a reason of the shopper's own."""
    first = suggested_shops(lists, coverage)[:_SHOWN]
    return [each.card for each in first], any(each.why.is_personal for each in first)
