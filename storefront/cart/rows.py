"""A cart's items and ways of delivery as HTML. In a template, they took half of the page's time.

Shops' text goes in through `escape` alone; ids, numbers and addresses are the store's own.
"""

from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import gettext, pgettext

from core.locales import language
from orders.checkout.quoting import MOST_UNITS
from storefront.cart.buttons import address_of
from storefront.cart.deliveries import Way
from storefront.cart.items import ItemRow, Shortage

_NO_PICTURE = '<svg aria-hidden="true"><use href="#icon-no-picture"/></svg>'


class _Words(NamedTuple):
    """Escaped, in one language."""

    remove: str
    quantity: str
    fewer: str
    more: str
    update: str
    elsewhere: str


def items_html(items: Iterable[ItemRow], csrf_token: str) -> SafeString:
    words = _words(language())
    return SafeString("\n".join(_item(each, _form(each, csrf_token, words)) for each in items))


def ways_html(ways: Iterable[Way]) -> SafeString:
    return SafeString("".join(map(_way, ways)))


def _item(item: ItemRow, form: str) -> str:
    picture = item.picture and (
        f'<img src="{item.picture}" alt="" width="96" height="96" loading="lazy">'
    )
    details = item.details and f"<p><bdi>{escape(item.details)}</bdi></p>"
    remarks = "\n".join(f'<p class="{each.tone}">{escape(each.text)}</p>' for each in item.remarks)
    each = item.each and f" <small>{escape(item.each)}</small>"
    return f"""<li class="item" id="item-{item.id}">
<div class="picture">{picture or _NO_PICTURE}</div>
<div class="name"><a href="{item.url}" id="name-{item.id}"><bdi>{escape(item.title)}</bdi></a>
{details} {remarks}</div>
<p class="price">{escape(item.total)}{each}</p>
{form}</li>"""


def _form(item: ItemRow, csrf_token: str, words: _Words) -> str:
    """The hidden button is the first, and so the one that Enter presses."""
    name, is_last = f"name-{item.id}", ' aria-disabled="true"' * (item.quantity == "1")
    return f"""<form method="post" action="{address_of("cart-change")}" aria-describedby="{name}">
<input type="hidden" name="csrfmiddlewaretoken" value="{csrf_token}">
<input type="hidden" name="offer" value="{item.id}">
<input type="hidden" name="seen" value="{item.price}">
<button hidden></button>
<div class="stepper" role="group" aria-labelledby="{name}">
<button name="to" value="{item.fewer}" data-step="-1" aria-label="{words.fewer}"{is_last}>−</button>
<input type="number" name="quantity" value="{item.quantity}" min="0" max="{MOST_UNITS}" \
inputmode="numeric" required aria-label="{words.quantity}">
<button name="to" value="{item.more}" data-step="1" aria-label="{words.more}">+</button>
</div>
<button class="link confirm">{words.update}</button>
<button class="link remove" name="to" value="0" formnovalidate aria-describedby="{name}">\
{words.remove}</button>
{_shortage(item.shortage, words) if item.shortage else ""}</form>"""


def _shortage(shortage: Shortage, words: _Words) -> str:
    elsewhere = shortage.elsewhere and f' <a href="{shortage.elsewhere}">{words.elsewhere}</a>'
    return (
        f'<p class="alert warning"><b>{escape(shortage.text)}</b> <button class="link" name="to" '
        f'value="{shortage.available}" formnovalidate>{escape(shortage.fix)}</button>'
        f"{elsewhere}</p>"
    )


def _way(way: Way) -> str:
    checked, look = " checked" * way.is_chosen, ' class="free"' * way.is_free
    note = way.note and f" <small><bdi>{escape(way.note)}</bdi></small>"
    return (
        f'<label class="way"><input type="radio" name="rule" value="{way.rule_id}"{checked}>'
        f"<span><b><bdi>{escape(way.name)}</bdi></b> <small>{escape(way.time)}</small>{note}</span>"
        f" <b{look}>{escape(way.charge)}</b></label>"
    )


@lru_cache
def _words(_language: str) -> _Words:
    return _Words(
        remove=escape(pgettext("from a list", "Remove")),
        quantity=escape(gettext("Quantity")),
        fewer=escape(gettext("One fewer")),
        more=escape(gettext("One more")),
        update=escape(pgettext("a quantity", "Update")),
        elsewhere=escape(gettext("See other offers")),
    )
