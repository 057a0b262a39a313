"""Reading and changing the shopper's cart. A guest's takes no database write."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.kept_texts import KeptText
from activity.browsing import record_additions
from catalog.stock import available_units
from core.errors import RefusalError
from core.sentences import fill
from orders.cart.contents import Cart, Item
from orders.checkout.quoting import MOST_LINES, MOST_UNITS, quote, read_offers
from shops.delivery.zones import Destination

KEPT_CART = KeptText(field="cart", cookie="cart")


@dataclass(frozen=True)
class Change:
    """What came of asking for an offer."""

    offer_id: int
    added: int  # negative for fewer
    shortfall: str  # in words, why the cart holds less than was asked for; or empty


def read_cart(request: HttpRequest) -> Cart:
    return Cart.from_text(KEPT_CART.read(request))


def add_to_cart(
    request: HttpRequest, units: Mapping[int, int], seen: Mapping[int, int] | None = None
) -> list[Change]:
    """Adds as many of each offer as can be had. `seen` are the prices that the page showed."""
    offers = _public_offers(units)
    changes: list[Change] = []

    def with_units(cart: Cart) -> Cart:
        changes.clear()
        for id_, count in units.items():
            wanted, price = cart.quantity_of(id_) + count, (seen or {}).get(id_)
            cart, change = _with_quantity(cart, id_, offers.get(id_), wanted, price)
            changes.append(change)
        return cart

    _change(request, with_units)
    added = [offers[each.offer_id] for each in changes if each.added > 0]
    record_additions(request, [(each.listing__product, each.listing) for each in added])
    return changes


def set_quantity(
    request: HttpRequest, offer_id: int, quantity: int, seen: int | None = None
) -> Change:
    """Of an item in the cart. 0 takes it out."""
    offer = _public_offers([offer_id]).get(offer_id) if quantity else None
    changes: list[Change] = []

    def with_quantity(cart: Cart) -> Cart:
        if quantity and offer_id not in cart.items:
            raise RefusalError(_("This item is no longer in your cart."))
        cart, change = _with_quantity(cart, offer_id, offer, quantity, seen)
        changes.append(change)
        return cart

    _change(request, with_quantity)
    return changes[-1]


def remove_offers(request: HttpRequest, offer_ids: Collection[int]) -> None:
    _change(request, lambda cart: cart.with_items(dict.fromkeys(offer_ids, Item(0, 0))))


def remove_ordered(request: HttpRequest, units: Mapping[int, int]) -> None:
    """What another tab has added since stays."""

    def without_units(cart: Cart) -> Cart:
        left = {
            id_: Item(item.quantity - units.get(id_, 0), item.seen_price)
            for id_, item in cart.items.items()
        }
        return cart.with_items(left)

    _change(request, without_units)


def choose_delivery(request: HttpRequest, shop_id: int, rule_id: int, place: Destination) -> None:
    parts = quote(read_cart(request).units, place).parts
    if not any(e.shop_id == shop_id and way.rule.id == rule_id for e in parts for way in e.options):
        raise RefusalError(_("This delivery is not available for your cart and address."))
    choose_deliveries(request, {shop_id: rule_id})


def choose_deliveries(request: HttpRequest, rules: Mapping[int, int]) -> None:
    """By shop, from the options of a quote."""
    _change(request, lambda cart: cart.with_deliveries(rules))


def take_over(request: HttpRequest) -> int:
    """Adds what the user chose as a guest to their own cart. Returns how many did not fit.

    An offer in both keeps the larger quantity: it was more likely chosen twice than wanted twice.
    """
    guests = Cart.from_text(KEPT_CART.read_cookie(request))

    def joined(cart: Cart) -> Cart:
        for id_, (count, price) in guests.items.items():
            if cart.has_room_for(id_):
                cart = cart.with_items({id_: Item(max(count, cart.quantity_of(id_)), price)})
        return cart.with_deliveries(guests.deliveries)

    _change(request, joined)
    return len(guests.items.keys() - read_cart(request).items.keys())


def _change(request: HttpRequest, change: Callable[[Cart], Cart]) -> None:
    KEPT_CART.change(request, lambda text: change(Cart.from_text(text)).as_text())


def _public_offers(ids: Collection[int]) -> dict[int, Any]:
    return {id_: offer for id_, offer in read_offers(ids)[0].items() if offer.is_public}


def _with_quantity(
    cart: Cart, offer_id: int, offer: Any, wanted: int, seen: int | None
) -> tuple[Cart, Change]:
    """`offer` is None unless it is on sale. An item that cannot be had at all stays as it is."""
    before = cart.quantity_of(offer_id)
    if wanted <= 0:
        return cart.with_items({offer_id: Item(0, 0)}), Change(offer_id, -before, "")
    most, limit = _most_of(cart, offer)
    if not most:
        return cart, Change(offer_id, 0, limit)
    item = Item(min(wanted, most), seen or offer.price)
    change = Change(offer_id, item.quantity - before, limit if wanted > most else "")
    return cart.with_items({offer_id: item}), change


def _most_of(cart: Cart, offer: Any) -> tuple[int, str]:
    """How many of it this cart can hold, and why no more."""
    if offer is None:
        return 0, _("This offer is no longer on sale.")
    left = available_units(offer.stock, offer.reserved, offer.availability)
    if left == 0:
        return 0, _("This offer is sold out.")
    if not cart.has_room_for(offer.id):
        return 0, fill(_("A cart holds up to %(most)s different items."), most=MOST_LINES)
    if left is None or left > MOST_UNITS:
        text = _("Your cart now has %(most)s of this item, which is the most for one order.")
        return MOST_UNITS, fill(text, most=MOST_UNITS)
    text = ngettext(
        "Only %(count)s is available, and it is in your cart.",
        "Only %(count)s are available, and they are in your cart.",
        left,
    )
    return left, fill(text, count=left)
