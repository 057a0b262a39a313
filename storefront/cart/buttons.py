"""The header's link and the "Add to cart" forms. Written here, as so many pages have them."""

from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from html import escape
from itertools import starmap
from typing import NamedTuple

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from core.locales import language, number
from orders.checkout.quoting import MOST_UNITS

_ICON = '<svg aria-hidden="true"><use href="#icon-cart"/></svg>'


class _Words(NamedTuple):
    """Escaped, in one language."""

    add: str
    quantity: str


class AddForms:
    """The forms of one page. `about` is the id of the element that says what each one adds."""

    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self._words = _words(language())

    def plain(self, offer_id: int, price: int, about: str) -> SafeString:
        return self._form(offer_id, price, about, "", "button secondary")

    def with_quantity(self, offer_id: int, price: int, about: str, *, is_main: bool) -> SafeString:
        field = (
            f'<input type="number" name="quantity" value="1" min="1" max="{MOST_UNITS}" required '
            f'inputmode="numeric" aria-label="{self._words.quantity}" aria-describedby="{about}">'
        )
        return self._form(offer_id, price, about, field, "button" + " secondary" * (not is_main))

    def several(self, prices: Mapping[int, int], label: str, about: str) -> SafeString:
        """Adds one of each of these offers."""
        return SafeString(
            f"{self._opening}{''.join(starmap(_offer_fields, prices.items()))}"
            f'<button class="button" aria-describedby="{about}">{_ICON}{escape(label)}</button>'
            "</form>"
        )

    def _form(self, offer_id: int, price: int, about: str, field: str, look: str) -> SafeString:
        return SafeString(
            f"{self._opening}{_offer_fields(offer_id, price)}{field}"
            f'<button class="{look}" aria-describedby="{about}">{_ICON}{self._words.add}</button>'
            "</form>"
        )

    @cached_property
    def csrf_token(self) -> str:
        return get_token(self._request)

    @cached_property
    def _opening(self) -> str:
        return (
            f'<form class="add-to-cart" method="post" action="{address_of("cart-add")}">'
            f'<input type="hidden" name="csrfmiddlewaretoken" value="{self.csrf_token}">'
            f'<input type="hidden" name="next" value="{escape(self._request.get_full_path())}">'
        )


def _offer_fields(offer_id: int, price: int) -> str:
    return (
        f'<input type="hidden" name="offer" value="{offer_id}">'
        f'<input type="hidden" name="seen" value="{price}">'
    )


@cache
def address_of(name: str) -> str:
    return reverse(name)


def cart_link(count: int) -> SafeString:
    return _cart_link(count, language())


@lru_cache(maxsize=1000)
def _cart_link(count: int, _language: str) -> SafeString:
    badge = f" <b>{number(count)}</b>" if count else ""
    return SafeString(
        f'<a id="cart-link" href="{address_of("cart")}" rel="nofollow">{_ICON}'
        f'<span class="label">{escape(gettext("Cart"))}</span>{badge}</a>'
    )


@lru_cache
def _words(_language: str) -> _Words:
    return _Words(escape(gettext("Add to cart")), escape(gettext("Quantity")))
