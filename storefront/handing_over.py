"""Signing in hands over a guest's cart, wishes and latest steps. Signing out clears up."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy

from accounts.access import signed_in_user
from activity import choices, trail
from core.locales import number
from core.middleware import View
from orders.cart import storage
from storefront.orders import browser
from storefront.saved import picks, wishes

_LISTS = (
    (
        wishes.KEPT_WISHES,
        wishes.take_over,
        gettext_lazy("Your wish list is full. Products left out of it: %(count)s."),
    ),
    (
        storage.KEPT_CART,
        storage.take_over,
        gettext_lazy("Your cart is full. Items left out of it: %(count)s."),
    ),
)
_COOKIES = (
    *(picks.COOKIE, browser.COOKIE, wishes.KEPT_WISHES.cookie, storage.KEPT_CART.cookie),
    *(trail.GUESTS_COOKIE, trail.MEMBERS_COOKIE),
)


def hand_over(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        # A token signs in one request of the API, and not the browser that sent it.
        is_form = request.method == "POST" and not request.path.startswith("/api/")
        if not is_form or request.COOKIES.keys().isdisjoint(_COOKIES):
            return get_response(request)
        was_signed_in = request.user.is_authenticated
        response = get_response(request)
        if was_signed_in and not request.user.is_authenticated:
            picks.keep_picks(request, response, [])
            browser.forget_orders(response)
            response.delete_cookie(trail.MEMBERS_COOKIE, samesite="Lax")
        elif not was_signed_in and request.user.is_authenticated:
            _take_over(request)
        return response

    return middleware


def _take_over(request: HttpRequest) -> None:
    choices.take_over(request, signed_in_user(request))
    for kept, take_over, is_full in _LISTS:
        if kept.cookie in request.COOKIES:
            if left_out := take_over(request):
                messages.warning(request, is_full % {"count": number(left_out)})
            kept.set_cookie(request, "")
