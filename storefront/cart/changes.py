"""The addresses that the cart's buttons post to."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.addresses import way_back
from core.errors import RefusalError
from orders.cart import storage
from orders.checkout.quoting import MOST_LINES
from shops.delivery.destination import destination_of
from storefront.cart.buttons import address_of, cart_link
from storefront.cart.numbers import number_in, quantity_in


@require_POST
def add(request: HttpRequest) -> HttpResponse:
    """Of one offer or of a set. The script asks for JSON, and stays on its page."""
    offer_ids = _all_posted(request, "offer") or [0]
    seen = dict(zip(offer_ids, _all_posted(request, "seen"), strict=False))
    try:
        units = dict.fromkeys(offer_ids, quantity_in(request.POST.get("quantity", "1"), least=1))
        changes = storage.add_to_cart(request, units, seen)
        added = sum(each.added for each in changes)
        warning = next((each.shortfall for each in changes if each.shortfall), "")
        if warning and added and len(changes) > 1:
            warning = _("Only some of these could be added to your cart.")
    except RefusalError as refusal:
        added, warning = 0, str(refusal)
    message = warning or _("Added to your cart.")
    if request.headers.get("Accept") == "application/json":
        link = cart_link(storage.read_cart(request).count)
        answer = {"done": not warning, "message": message, "link": link, "onward": _("View cart")}
        return JsonResponse(answer)
    messages.add_message(request, messages.WARNING if warning else messages.SUCCESS, message)
    back = "" if added else request.POST.get("next", "")
    return HttpResponseRedirect(way_back(back, address_of("cart")), status=303)


@require_POST
def change(request: HttpRequest) -> HttpResponse:
    """A button's `to` overrules the quantity that is typed beside it."""
    offer_id = _posted(request, "offer")
    try:
        quantity = quantity_in(request.POST.get("to") or request.POST.get("quantity", ""), least=0)
        changed = storage.set_quantity(request, offer_id, quantity, _posted(request, "seen"))
    except RefusalError as refusal:
        return _warning(request, str(refusal))
    if changed.shortfall:
        return _warning(request, changed.shortfall)
    return _to_cart(
        f"#item-{offer_id}" if quantity else f"?removed={offer_id}&quantity={-changed.added}"
    )


@require_POST
def remove(request: HttpRequest) -> HttpResponse:
    asked = request.POST.get("offers", "").split(",", MOST_LINES)
    storage.remove_offers(request, [number_in(each) or 0 for each in asked])
    return _to_cart()


@require_POST
def choose_delivery(request: HttpRequest) -> HttpResponse:
    shop_id, rule_id = _posted(request, "shop"), _posted(request, "rule")
    try:
        storage.choose_delivery(request, shop_id, rule_id, destination_of(request))
    except RefusalError as refusal:
        return _warning(request, str(refusal))
    return _to_cart(f"#delivery-{shop_id}")


def _posted(request: HttpRequest, name: str) -> int:
    return number_in(request.POST.get(name, "")) or 0


def _all_posted(request: HttpRequest, name: str) -> list[int]:
    return [number_in(each) or 0 for each in request.POST.getlist(name)[:MOST_LINES]]


def _warning(request: HttpRequest, text: str) -> HttpResponse:
    messages.warning(request, text)
    return _to_cart()


def _to_cart(ending: str = "") -> HttpResponse:
    return HttpResponseRedirect(address_of("cart") + ending, status=303)
