"""Keeping a shop's delivery rules, and saying them in words."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.errors import RefusalError
from core.money import store_currency
from shops.delivery.zones import COUNTRIES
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
        raise RefusalError("The most days cannot be fewer than the fewest.")
    if (rule.towns or rule.postcodes) and not rule.countries:
        raise RefusalError("Name the country that these towns or postcodes are in.")
    if rule.is_pickup and not rule.note:
        raise RefusalError("Say in the note where orders are picked up.")
    if not rule.id and rule.shop.delivery_rules.count() >= MAX_RULES:
        raise RefusalError(f"A shop can have {MAX_RULES} delivery rules.")
    rule.save()


def delete_rule(rule: DeliveryRule) -> None:
    rule.delete()


def worded(rules: Iterable[DeliveryRule]) -> list[WordedRule]:
    return [WordedRule(rule, _zone(rule), _charge(rule), _extras(rule)) for rule in rules]


def _zone(rule: DeliveryRule) -> str:
    countries = _some(sorted(COUNTRIES.get(code, code) for code in rule.countries))
    postcodes = _some([each.replace("..", " to ") for each in rule.postcodes])
    if places := "; ".join(
        filter(None, [_some(rule.towns), postcodes and f"postcodes {postcodes}"])
    ):
        return f"{countries}: {places}"
    return countries or ("" if rule.is_pickup else "Everywhere")


def _some(names: list[str]) -> str:
    more = len(names) - _PLACES_NAMED
    return ", ".join(names[:_PLACES_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _charge(rule: DeliveryRule) -> str:
    money = store_currency().display
    parts = [money(rule.per_order)] if rule.per_order else []
    if rule.per_item:
        parts.append(f"{money(rule.per_item)} an item")
    return " + ".join(parts) or "Free"


def _extras(rule: DeliveryRule) -> list[str]:
    money, extras = store_currency().display, []
    if rule.free_from is not None and (rule.per_order or rule.per_item):
        extras.append(f"Free from {money(rule.free_from)}")
    if not rule.takes_bulky:
        extras.append("No bulky items")
    elif rule.per_bulky_item:
        extras.append(f"{money(rule.per_bulky_item)} more for each bulky item")
    return extras
