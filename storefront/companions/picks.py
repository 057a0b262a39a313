"""The offer that a suggestion shows, and that its button adds."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from html import escape
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from catalog.attributes import likeness
from catalog.cards import offer_order
from catalog.models import Offer
from core.bulk import among
from core.joint_query import JointQuery
from recommend.cart import DEAREST
from shops.delivery.coverage import Coverage
from storefront.cards import Card
from storefront.cart.buttons import AddForms

_FIELDS = (
    *("listing__product", "id", "shop", "shop__slug", "shop__name", "price", "in_stock"),
    *("condition", "options", "is_bulky"),
)
_IDS_AT_A_TIME = 8

_offers = JointQuery(
    lambda *ids: {
        "offers": Offer.objects.public()
        .filter(listing__product__in=among(ids))
        .values_list(*_FIELDS)
    }
)


class Pick(NamedTuple):
    card: Card  # with this offer's shop, price and address
    offer: Any  # a row of `_FIELDS`
    has_variants: bool  # so the shopper must choose one


def picks(cards: Sequence[Card], coverage: Coverage, shop_ids: Collection[int]) -> list[Pick]:
    """The offer of one of these shops, unless it is far dearer; or else the cheapest that can come.

    It takes one query. A product that nobody would deliver is left out.
    """
    if not cards:
        return []
    ids, offers = [card.id for card in cards], defaultdict(list)
    for row in _offers.rows(*ids, *[0] * (-len(ids) % _IDS_AT_A_TIME))["offers"]:
        offers[row.listing__product].append(row)
    found = []
    for card in cards:
        able = [
            each
            for each in offers[card.id]
            if each.in_stock and (each.shop in shop_ids or coverage.reaches(each.shop))
        ]
        own = [
            each for each in able if each.shop in shop_ids and each.price <= DEAREST * card.price
        ]
        if offer := min(own or able, key=offer_order, default=None):
            variants = {likeness(e.options) for e in offers[card.id] if e.shop == offer.shop}
            found.append(Pick(_showing(card, offer), offer, len(variants) > 1))
    return found


def buttons(found: Sequence[Pick], forms: AddForms) -> dict[int, str]:
    """By product, as a card grid's `ways_to_buy`."""

    def button(pick: Pick) -> str:
        about = f"card-{pick.card.id}"
        if not pick.has_variants:
            return forms.plain(pick.offer.id, pick.offer.price, about)
        return (
            f'<p class="to-offers"><a class="button secondary" href="{pick.card.url}#choice" '
            f'aria-describedby="{about}">{escape(_("Choose an offer"))}</a></p>'
        )

    return {pick.card.id: button(pick) for pick in found}


def _showing(card: Card, offer: Any) -> Card:
    if (card.shop_name, card.price) == (offer.shop__name, offer.price):
        return card
    return replace(
        card,
        url=f"{card.url}?offer={offer.id}",
        price=offer.price,
        shop_name=offer.shop__name,
        condition=offer.condition,
        saving=None,
    )
