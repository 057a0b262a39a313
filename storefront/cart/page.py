"""The cart's page: each shop's items and delivery, what stands in the way, and the total."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from core.money import store_currency
from orders.cart.contents import Cart
from orders.cart.storage import read_cart
from orders.checkout.quoting import Problem, Quote, QuotedPart, quote
from shops.delivery.destination import destination_of
from shops.delivery.zones import Destination
from storefront.cards import Card, card_lists, unranked
from storefront.cart.buttons import AddForms, address_of
from storefront.cart.deliveries import delivery_of, total_charge_text
from storefront.cart.items import UnavailableRow, item_row, unavailable_row
from storefront.cart.numbers import number_in
from storefront.cart.rows import PartRow, parts_html
from storefront.companions.for_cart import ranking_for, suggestions, suggestions_context
from storefront.front.suggested import for_you_title
from storefront.product.deliver_to import place_fields
from storefront.product.delivery import address_hint
from storefront.product.offer_wording import shop_url
from storefront.recently_viewed import recently_viewed
from storefront.shopper import lists_for

_SUGGESTIONS = 6


@require_safe
@never_cache
def cart(request: HttpRequest) -> HttpResponse:
    held = read_cart(request)
    context = {"removed": _removed(request, held)}
    if not held.items:
        return render(request, "storefront/cart/empty.html", context | _ideas(request))
    return render(request, "storefront/cart/cart.html", context | _contents(request, held))


def _contents(request: HttpRequest, held: Cart) -> dict[str, Any]:
    place, money = destination_of(request), store_currency().display
    now = quote(held.units, place, held.deliveries)
    products = {each.offer.listing__product for each in (*now.lines, *now.unavailable)}
    lists = lists_for(request)
    # A few to spare, as one may prove to have no offer that can come.
    ranking = ranking_for(lists, now, list(held.items), limit=_SUGGESTIONS + 2)
    own, suggested = card_lists(unranked(products), ranking, history=lists.history)
    cards = {card.id: card for card in own}
    forms, unavailable = AddForms(request), _unavailable(now, cards)
    parts = [_part(each, held, cards, place) for each in now.parts]
    return {
        **suggestions_context(suggestions(suggested, now, place)[:_SUGGESTIONS], forms),
        "csrf_token": forms.csrf_token,
        "parts": parts_html(parts, forms.csrf_token),
        "unavailable": unavailable,
        "unavailable_ids": ",".join(each.id for each in unavailable),
        "first_short": next((str(each.offer.id) for each in now.lines if each.problem), ""),
        "count": sum(each.quantity for each in now.lines),
        "goods": money(sum(each.goods for each in now.parts)),
        "charge": total_charge_text(now.parts),
        "is_incomplete": any(each.problem is Problem.NO_DELIVERY for each in now.parts),
        "total": money(now.total),
        "has_rivals": any(
            (card := cards.get(each.offer.listing__product)) and card.shop_count > 1
            for each in (*now.lines, *now.unavailable)
        ),
        "fields": place_fields(place, address_of("cart")),
        "address_hint": address_hint(each.delivery.missing for each in parts),
        "must_ask": any(each.delivery.must_ask for each in parts),
    }


def _part(part: QuotedPart, held: Cart, cards: Mapping[int, Card], place: Destination) -> PartRow:
    return PartRow(
        shop_id=str(part.shop_id),
        shop_name=part.shop_name,
        shop_url=shop_url(part.lines[0].offer.shop__slug),
        total=store_currency().display(part.total),
        items=[
            item_row(e, held.items[e.offer.id].seen_price, cards.get(e.offer.listing__product))
            for e in part.lines
        ],
        delivery=delivery_of(part, place),
    )


def _unavailable(now: Quote, cards: Mapping[int, Card]) -> list[UnavailableRow]:
    return [
        *(
            unavailable_row(each.offer.id, each, cards.get(each.offer.listing__product))
            for each in now.unavailable
        ),
        *(unavailable_row(id_, None, None) for id_ in now.unknown),
    ]


def _removed(request: HttpRequest, held: Cart) -> Any:
    """The offer and the quantity that "Undo" would put back."""
    offer_id, quantity = (number_in(request.GET.get(name, "")) for name in ("removed", "quantity"))
    if offer_id and quantity and offer_id not in held.items:
        return {"offer": str(offer_id), "quantity": str(quantity)}
    return None


def _ideas(request: HttpRequest) -> dict[str, Any]:
    lists = lists_for(request)
    trail = recently_viewed(lists, limit=_SUGGESTIONS)
    for_you, viewed = card_lists(lists.for_you(limit=_SUGGESTIONS), trail, history=lists.history)
    return {"cards": for_you, "viewed": viewed, "cards_title": for_you_title(lists)}
