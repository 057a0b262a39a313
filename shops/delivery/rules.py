"""Keeping a shop's delivery rules, and saying them in words."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.errors import RefusalError
from core.locales import listed, number
from core.money import store_currency
from core.store import mark_shops_changed
from shops.delivery.zones import country_names
from shops.models import DeliveryRule

MAX_RULES = 50
_PLACES_NAMED = 30


@dataclass(frozen=True)
class WordedRule:
    rule: DeliveryRule
    zone: str
    charge: str
    extras: list[str]


def save_rule(rule: DeliveryRule) -> None:
    if rule.min_days > rule.max_days:
        raise RefusalError(_("The most days cannot be fewer than the fewest."))
    if (rule.towns or rule.postcodes) and not rule.countries:
        raise RefusalError(_("Name the country that these towns or postcodes are in."))
    if rule.is_pickup and not rule.note:
        raise RefusalError(_("Say in the note where orders are picked up."))
    if not rule.id and rule.shop.delivery_rules.count() >= MAX_RULES:
        raise RefusalError(
            ngettext(
                "A shop can have %(number)s delivery rule.",
                "A shop can have %(number)s delivery rules.",
                MAX_RULES,
            )
            % {"number": MAX_RULES}
        )
    rule.save()
    mark_shops_changed()


def delete_rule(rule: DeliveryRule) -> None:
    rule.delete()
    mark_shops_changed()


def worded(rules: Iterable[DeliveryRule]) -> list[WordedRule]:
    return [WordedRule(rule, _zone(rule), _charge(rule), _extras(rule)) for rule in rules]


def _zone(rule: DeliveryRule) -> str:
    names = country_names()
    countries = _some(sorted(names.get(code, code) for code in rule.countries))
    places = [_some(rule.towns)] if rule.towns else []
    if rule.postcodes:
        codes = _some([_postcodes(pattern) for pattern in rule.postcodes])
        places.append(_("postcodes %(codes)s") % {"codes": codes})
    if places:
        return f"{countries}: {'; '.join(places)}"
    return countries or ("" if rule.is_pickup else _("Everywhere"))


def _postcodes(pattern: str) -> str:
    low, is_range, high = pattern.partition("..")
    return _("%(low)s to %(high)s") % {"low": low, "high": high} if is_range else pattern


def _some(names: list[str]) -> str:
    named, more = listed(names[:_PLACES_NAMED]), len(names) - _PLACES_NAMED
    if more <= 0:
        return named
    words = ngettext("%(places)s and %(number)s more", "%(places)s and %(number)s more", more)
    return words % {"places": named, "number": number(more)}


def _charge(rule: DeliveryRule) -> str:
    money = store_currency().display
    parts = [money(rule.per_order)] if rule.per_order else []
    if rule.per_item:
        parts.append(_("%(price)s an item") % {"price": money(rule.per_item)})
    return " + ".join(parts) or _("Free")


def _extras(rule: DeliveryRule) -> list[str]:
    money, extras = store_currency().display, []
    if rule.free_from is not None and (rule.per_order or rule.per_item):
        extras.append(_("Free from %(price)s") % {"price": money(rule.free_from)})
    if not rule.takes_bulky:
        extras.append(_("No bulky items"))
    elif rule.per_bulky_item:
        extra = money(rule.per_bulky_item)
        extras.append(_("%(price)s more for each bulky item") % {"price": extra})
    return extras
