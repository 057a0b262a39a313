"""Wishes and filters in the shopper's words."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from core.locales import listed
from core.money import store_currency
from search.specs.glossary import BRAND_NAME
from search.specs.wishes import Wish
from storefront.results.listing import Listing


@dataclass(frozen=True)
class Understood:
    name: str
    value: str
    typed: str
    is_dropped: bool
    query_without: str

    @property
    def label(self) -> str:
        return named(self.name, self.value)


def understood(listing: Listing) -> list[Understood]:
    answer, names = listing.answer, listing.lists.catalog.specs.glossary.names
    return [
        Understood(
            _("Price") if wish.attribute is None else attribute_name(names[wish.attribute]),
            _value(wish),
            wish.reading.text,
            wish in answer.dropped,
            answer.without(wish),
        )
        for wish in answer.wishes
    ]


def quoted(texts: Iterable[str]) -> str:
    return listed(_("“%(text)s”") % {"text": each} for each in texts)


def attribute_name(name: str) -> str:
    return _("Brand") if name == BRAND_NAME else name


def named(name: str, value: str) -> str:
    return _("%(name)s: %(value)s") % {"name": name, "value": value}


def price_range(low: int | None, high: int | None) -> str:
    amount = store_currency().display_round
    return _between(None if low is None else amount(low), None if high is None else amount(high))


def _between(low: str | None, high: str | None) -> str:
    if low is None:
        return _("Up to %(most)s") % {"most": high}
    if high is None:
        return _("%(least)s or more") % {"least": low}
    return _("%(least)s to %(most)s") % {"least": low, "most": high}


def _value(wish: Wish) -> str:
    reading = wish.reading
    if price := reading.price:
        return price_range(_minor(price.low), _minor(price.high))
    if reading.limit:
        amount = str(reading.measure)
        return _between(None, amount) if reading.limit.is_upper else _between(amount, None)
    if reading.measure and (not wish.label or wish.label[-1].isdigit()):
        return str(reading.measure)
    return wish.label or reading.text


def _minor(amount: Decimal | None) -> int | None:
    return None if amount is None else store_currency().to_minor(amount)
