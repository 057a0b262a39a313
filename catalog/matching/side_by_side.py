"""Listings laid out for comparing by eye, with what they do not share marked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext, gettext_lazy, pgettext_lazy

from catalog.matching.comparing.vocabulary import fold, squash, usual
from catalog.models import Listing, Offer
from core.locales import listed
from core.money import store_currency
from core.sentences import fill

_MOST_ATTRIBUTES = 8
_MOST_VALUES = 4
_LABELS = {
    "Brand": gettext_lazy("Brand"),
    "Model": pgettext_lazy("of a product", "Model"),
    "Barcode": gettext_lazy("Barcode"),
    "Condition": gettext_lazy("Condition"),
}


class Word(NamedTuple):
    text: str
    is_marked: bool


@dataclass(frozen=True)
class Side:
    listing: Listing
    picture: str
    price: str
    title: list[Word]
    facts: list[tuple[str, list[Word]]]


def side_by_side(groups: Sequence[Sequence[int]]) -> list[list[Side]]:
    """For each group of listing ids. Two queries, however many there are."""
    ids = {id_ for group in groups for id_ in group}
    listings = Listing.objects.select_related("shop", "merge").defer("images").in_bulk(ids)
    offers = defaultdict(list)
    for offer in Offer.objects.filter(listing__in=ids, unlisted="").order_by("id"):
        offers[offer.listing_id].append(offer)
    return [_sides([(listings[id_], offers[id_]) for id_ in group]) for group in groups]


def _sides(group: Sequence[tuple[Listing, Sequence[Offer]]]) -> list[Side]:
    facts = [_facts(*each) for each in group]
    said = [
        {
            _plain(word)
            for text in (listing.title, *its.values())
            for word in (text, *text.split(), *re.split(r"\W", text))
        }
        for (listing, _), its in zip(group, facts, strict=True)
    ]
    by_all = set.intersection(*said) | {""}

    named = Counter(_plain(name) for its in facts for name in its)

    def marked(text: str, name: str = "") -> list[Word]:
        """A fact that only one gives is no difference."""
        is_shared = _plain(text) in by_all or (bool(name) and named[_plain(name)] == 1)
        return [Word(word, not is_shared and _plain(word) not in by_all) for word in text.split()]

    return [
        Side(
            listing,
            next(filter(None, (*listing.pictures, *(offer.picture for offer in offers))), ""),
            _price(offers),
            marked(listing.title),
            [(str(_LABELS.get(name, name)), marked(value, name)) for name, value in its.items()],
        )
        for (listing, offers), its in zip(group, facts, strict=True)
    ]


def _facts(listing: Listing, offers: Sequence[Offer]) -> dict[str, str]:
    options = dict.fromkeys(name for offer in offers for name in offer.options)
    facts = {
        "Brand": listing.brand,
        "Model": listing.model,
        "Barcode": _some(offer.barcode for offer in offers),
        "Condition": _some(
            offer.get_condition_display().lower() for offer in offers if offer.condition != "new"
        ),
        **dict(list(listing.attributes.items())[:_MOST_ATTRIBUTES]),
        **{name: _some(offer.options.get(name, "") for offer in offers) for name in options},
    }
    return {name: value[:200] for name, value in facts.items() if value}


def _some(values: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(filter(None, values)))
    return listed(distinct[:_MOST_VALUES]) + " …" * (len(distinct) > _MOST_VALUES)


def _price(offers: Sequence[Offer]) -> str:
    prices = {offer.price for offer in offers if offer.price}
    if not prices:
        return gettext("No price")
    lowest = store_currency().display(min(prices))
    return fill(gettext("from %(price)s"), price=lowest) if len(prices) > 1 else lowest


def _plain(word: str) -> str:
    return usual(squash(fold(word)))
