"""Cards as HTML. Written here, as a template takes ten times as long over a page of them.

Shops' text goes in through `escape` alone; ids and addresses are the store's own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import NamedTuple

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext, ngettext

from core.locales import language, number, percent
from core.money import store_currency
from shops.delivery.coverage import Coverage
from storefront.cards import Card, unusual_conditions
from storefront.saved.shortlists import Shortlists

# About what the first screen shows.
_EAGER_PICTURES = 6


class Note(NamedTuple):
    text: str
    tone: str  # a class


class _Words(NamedTuple):
    """Escaped, in one language."""

    save: str
    compare: str
    out_of_stock: str
    no_delivery: str
    lowest_price: str
    conditions: dict[str, str]


@dataclass(frozen=True)
class Grid:
    shortlists: Shortlists
    coverage: Coverage
    # The products that already have their anchor on this page, which may show one twice.
    anchored: set[int]
    own_prices: bool
    notes: Mapping[int, Note]
    ways_to_buy: Mapping[int, str]  # HTML

    def items(self, cards: Sequence[Card]) -> SafeString:
        code, money = language(), store_currency().display
        items = "".join(self._item(card, money(card.price), code) for card in cards)
        return SafeString(items + _undo(code) if any(card.reason for card in cards) else items)

    def _item(self, card: Card, price: str, code: str) -> str:
        words, id_ = _words(code), card.id
        loading = ' loading="lazy"' if len(self.anchored) >= _EAGER_PICTURES else ""
        anchor = "" if id_ in self.anchored else f' id="card-{id_}"'
        self.anchored.add(id_)
        picture = (
            f'<img src="{card.picture}" alt="" width="480" height="480"{loading}>'
            if card.picture
            else _icon("no-picture")
        )
        is_delivered = self.coverage.reaches_named(card.shop_name)
        tag = ""
        if not card.in_stock:
            tag = f'<p class="tag">{words.out_of_stock}</p>'
        elif card.saving and is_delivered:
            tag = _saving(round(card.saving, 2), code)
        if card.shop_count > 1 and not self.own_prices:
            price = words.lowest_price % {"price": f"<b>{price}</b>"}
        else:
            price = f"<b>{price}</b>"
        rating = _rating(round(card.rating, 1), card.rating_count, code) if card.rating else ""
        note = self.notes.get(id_)
        remark = f'<p class="note {note.tone}">{escape(note.text)}</p>' if note else ""
        unreached = "" if is_delivered else f'<p class="note unreached">{words.no_delivery}</p>'
        reason = dismiss = ""
        if card.reason:
            reason = f'<p class="reason">{card.reason.html}</p>'
            dismiss = (
                f'<button {_dismissing(code)} value="{id_}" aria-describedby="card-{id_}">'
                f"{_icon('dismiss')}</button>"
            )
        is_saved = self.shortlists.has_saved(id_, card.listing_ids)
        is_picked = id_ in self.shortlists.picks
        return (
            f'<li class="card"><div class="picture">{picture}</div>'
            f'<a href="{card.url}"{anchor} dir="auto">{escape(card.title)}</a>{tag}{rating}{reason}'
            f'<p class="price">{price}{words.conditions.get(card.condition, "")}</p>{remark}'
            f'<p class="sellers"><bdi>{escape(card.shop_name)}</bdi>'
            f"{_shops(card.shop_count, code)}</p>{unreached}{self.ways_to_buy.get(id_, '')}"
            f'<button {_toggle("save", id_, is_saved)} title="{words.save}" '
            f'aria-label="{words.save}">{_icon("save")}</button>'
            f"<button {_toggle('pick', id_, is_picked)}>{_icon('pick')}"
            f"<span>{words.compare}</span></button>{dismiss}</li>\n"
        )


def _toggle(action: str, product_id: int, is_on: bool) -> str:
    name, pressed = (f"un{action}", "true") if is_on else (action, "false")
    return (
        f'class="{action}" form="shortlists" name="{name}" value="{product_id}" '
        f'aria-pressed="{pressed}" aria-describedby="card-{product_id}"'
    )


def _icon(name: str) -> str:
    """Drawn once a page, by parts/saved_links.html."""
    return f'<svg aria-hidden="true"><use href="#icon-{name}"/></svg>'


@lru_cache
def _words(code: str) -> _Words:
    conditions = unusual_conditions()
    return _Words(
        save=escape(gettext("Save to wish list")),
        compare=escape(gettext("Compare")),
        out_of_stock=escape(gettext("Out of stock")),
        no_delivery=escape(gettext("This shop does not deliver to you")),
        lowest_price=escape(gettext("from %(price)s")),
        conditions={name: f" <small>{escape(text)}</small>" for name, text in conditions.items()},
    )


@lru_cache
def _dismissing(code: str) -> str:
    label = escape(gettext("Not interested"))
    return (
        f'class="dismiss" form="shortlists" formaction="{reverse("not-interested")}" '
        f'name="product" title="{label}" aria-label="{label}"'
    )


@lru_cache
def _undo(code: str) -> str:
    return render_to_string("parts/dismissed.html")


@lru_cache(maxsize=1000)
def _saving(share: float, code: str) -> str:
    text = gettext("%(share)s below other shops") % {"share": percent(share)}
    return f'<p class="tag good">{escape(text)}</p>'


@lru_cache(maxsize=1000)
def _shops(count: int, code: str) -> str:
    text = ngettext("%(number)s shop", "%(number)s shops", count) % {"number": number(count)}
    return f" <b>{escape(text)}</b>" if count > 1 else ""


@lru_cache(maxsize=20_000)
def _rating(stars: float, count: int, code: str) -> str:
    values = {"stars": number(stars, "0.0"), "number": number(count)}
    spoken = ngettext(
        "%(stars)s out of 5, from %(number)s rating",
        "%(stars)s out of 5, from %(number)s ratings",
        count,
    )
    return (
        f'<p class="rating" role="img" aria-label="{escape(spoken % values)}">'
        f"★ {values['stars']} <span>({values['number']})</span></p>"
    )
