"""From a checked form to an order, for the page and the API alike."""

import secrets
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from django.http import HttpRequest

from activity.browsing import buyers_number
from core.errors import RefusalError
from core.origin import origin_of
from orders.addresses import save_address
from orders.cart.storage import KEPT_CART, read_cart, remove_ordered
from orders.checkout.buyers import Address, Buyer, network_key
from orders.checkout.placing import ChangedError, Checkout, order_with_key, place_order
from orders.checkout.quoting import Problem, Quote, quote
from orders.models import Line, Method, Order
from orders.writing import order_write
from storefront.checkout.forms import KEY, NEEDED, CheckoutForm
from storefront.orders.browser import remembered_numbers
from storefront.product import delivery


class IncompleteAddressError(Exception):
    def __init__(self, fields: list[str]) -> None:
        self.errors = {name: [str(NEEDED[name])] for name in fields}


def checkout_of(
    request: HttpRequest, form: CheckoutForm, key: str, seen: str, deliveries: Mapping[int, int]
) -> Checkout:
    """Still without its units."""
    typed, visitor = form.cleaned_data, buyers_number(request)
    return Checkout(
        key=key,
        seen=seen,
        buyer=Buyer(typed["email"], form.address, request.user.pk, network_key(request), visitor),
        method=Method(typed["method"]),
        units={},
        origin=origin_of(request),
        deliveries=deliveries,
        note=typed["note"],
    )


def orderable_units(whole: Quote, without: Collection[int] = ()) -> dict[int, int]:
    """As much of a cart as is in stock. `without` are shops to skip if they cannot deliver."""
    return {
        line.offer.id: min(line.quantity, line.available or line.quantity)
        for part in whole.parts
        if not (part.problem == Problem.NO_DELIVERY and part.shop_id in without)
        for line in part.lines
    }


def order_lines(checkout: Checkout, *, saves_address: bool) -> Order:
    """Exactly these units, whatever the cart holds."""
    order = _place(checkout)
    if saves_address:
        _save_address(checkout)
    return order


def order_cart(
    request: HttpRequest, checkout: Checkout, *, saves_address: bool, without: Collection[int] = ()
) -> Order:
    """What was ordered leaves the cart, once. A choice of 0 sets the cart's delivery aside."""
    if not request.user.is_authenticated:
        order = _place_cart(request, checkout, without)
        clear_guests_cart(request, order)
        return order
    with order_write():  # one turn for cart and order, so that a second tab finds it empty
        if order_with_key(checkout.key, checkout.buyer.email):
            return place_order(checkout)
        request.user.refresh_from_db(fields=[KEPT_CART.field])
        order = _place_cart(request, checkout, without)
        remove_ordered(request, _units_of(order))
        if saves_address:
            _save_address(checkout)
        return order


def clear_guests_cart(request: HttpRequest, order: Order) -> None:
    """Of what was ordered, unless the browser has had an answer about this order already."""
    if not request.user.is_authenticated and order.number not in remembered_numbers(request):
        remove_ordered(request, _units_of(order))


def form_key(request: HttpRequest, sent: str) -> str:
    """A guest's is their cart's stamp, so all tabs that show one cart place one order."""
    return KEPT_CART.stamp(request) or (sent if KEY.fullmatch(sent) else secrets.token_hex(16))


def chosen_deliveries(in_cart: Mapping[int, int], sent: Mapping[int, int]) -> dict[int, int]:
    return {shop: rule for shop, rule in {**in_cart, **sent}.items() if rule}


def _place_cart(request: HttpRequest, checkout: Checkout, without: Collection[int]) -> Order:
    cart = read_cart(request)
    deliveries = chosen_deliveries(cart.deliveries, checkout.deliveries)
    checkout = replace(checkout, units=dict(cart.units), deliveries=deliveries)
    try:
        return _place(checkout)
    except (ChangedError, IncompleteAddressError):
        whole = quote(checkout.units, checkout.buyer.address.place, deliveries)
        units = orderable_units(whole, without)
        if not units or units == checkout.units:
            raise
    return _place(replace(checkout, units=units))  # if that is what the shopper saw


def _place(checkout: Checkout) -> Order:
    missing = _missing_fields(checkout, checkout.buyer.address)
    if missing and not order_with_key(checkout.key, checkout.buyer.email):
        raise IncompleteAddressError(missing)
    return place_order(checkout)


def _missing_fields(checkout: Checkout, address: Address) -> list[str]:
    """A pick-up needs no address, and a postcode is needed only where a shop's zones use them."""
    if address.street and address.town and address.postcode:
        return []
    parts = quote(checkout.units, address.place, checkout.deliveries).parts
    if not (sent := [each for each in parts if not each.is_pickup]):
        return []
    needed = {"street", "town"}.union(
        *(delivery.quote(each.rules, address.place, 0).missing for each in sent)
    )
    return [name for name in NEEDED if name in needed and not getattr(address, name)]


def _units_of(order: Order) -> dict[int, int]:
    return dict(Line.objects.filter(part__order=order).order_by().values_list("offer", "quantity"))


def _save_address(checkout: Checkout) -> None:
    buyer = checkout.buyer
    if buyer.user_id and buyer.address.street and buyer.address.town:
        with suppress(RefusalError):  # a full address book is no reason to lose an order
            save_address(buyer.user_id, buyer.address)
