"""Each shop's part of a cart as HTML. In a template, they took half of the page's time.

Shops' text goes in through `escape` alone; ids, numbers and addresses are the store's own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import gettext, pgettext

from core.locales import language
from orders.checkout.quoting import MOST_UNITS
from storefront.cart.buttons import address_of
from storefront.cart.deliveries import Delivery, Way
from storefront.cart.items import ItemRow, Shortage

_NO_PICTURE = '<svg aria-hidden="true"><use href="#icon-no-picture"/></svg>'


@dataclass(frozen=True, slots=True)
class PartRow:
    shop_id: str
    shop_name: str
    shop_url: str
    total: str
    items: list[ItemRow]
    delivery: Delivery


class _Words(NamedTuple):
    """Escaped, in one language."""

    remove: str
    quantity: str
    fewer: str
    more: str
    update: str
    elsewhere: str
    ways: str
    use: str
    other_place: str
    part_total: str


def parts_html(parts: Sequence[PartRow], csrf_token: str) -> SafeString:
    words = _words(language())
    token = f'<input type="hidden" name="csrfmiddlewaretoken" value="{csrf_token}">'
    return SafeString("".join(_part(each, token, words, is_alone=len(parts) < 2) for each in parts))


def _part(part: PartRow, token: str, words: _Words, *, is_alone: bool) -> str:
    items = "\n".join(_item(each, _form(each, token, words)) for each in part.items)
    total = f'<p class="sum"><span>{words.part_total}</span> <b>{escape(part.total)}</b></p>'
    return f"""<section class="part">
<h2><svg aria-hidden="true"><use href="#icon-shop"/></svg>\
<a href="{part.shop_url}" id="shop-{part.shop_id}"><bdi>{escape(part.shop_name)}</bdi></a></h2>
<ul>{items}</ul>
<div class="delivery" id="delivery-{part.shop_id}">
{_delivery(part, token, words)}{"" if is_alone else total}</div>
</section>"""


def _delivery(part: PartRow, token: str, words: _Words) -> str:
    delivery, pieces = part.delivery, []
    other_place = f' <a href="#place-country">{words.other_place}</a>'
    if delivery.warning:
        link = "" if delivery.ways else other_place
        pieces.append(f'<p class="alert warning">{escape(delivery.warning)}{link}</p>')
    if delivery.ways:
        pieces.append(_choice(part, token, words))
    if delivery.note:
        link = other_place * delivery.needs_place
        pieces.append(f'<p class="quiet">{escape(delivery.note)}{link}</p>')
    if free := delivery.free:
        pieces.append(
            f'<p class="nearly"><a href="{part.shop_url}">{escape(free.text)}</a>'
            f'<progress value="{free.share}" aria-hidden="true"></progress></p>'
        )
    return "\n".join(pieces)


def _choice(part: PartRow, token: str, words: _Words) -> str:
    ways, is_gone = part.delivery.ways, part.delivery.is_choice_gone
    button = f'<button class="button secondary{" confirm" * (not is_gone)}">{words.use}</button>'
    return f"""<form method="post" action="{address_of("cart-delivery")}">{token}
<input type="hidden" name="shop" value="{part.shop_id}">
<fieldset><legend class="unseen">{words.ways}: {escape(part.shop_name)}</legend>
{"".join(map(_way, ways))}
</fieldset>{button if is_gone or len(ways) > 1 else ""}</form>"""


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


def _form(item: ItemRow, token: str, words: _Words) -> str:
    """The hidden button is the first, and so the one that Enter presses."""
    name, is_last = f"name-{item.id}", ' aria-disabled="true"' * (item.quantity == "1")
    return f"""<form method="post" action="{address_of("cart-change")}" aria-describedby="{name}">
{token}<input type="hidden" name="offer" value="{item.id}">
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
        ways=escape(gettext("Delivery or pick-up")),
        use=escape(gettext("Use this choice")),
        other_place=escape(gettext("Change the place")),
        part_total=escape(gettext("Total for this shop")),
    )
