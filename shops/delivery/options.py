"""What a shop's rules charge for a basket at a destination. Nothing here reads the database."""

from collections.abc import Iterable
from dataclasses import dataclass

from shops.delivery.zones import Destination, Zone
from shops.models import DeliveryRule


@dataclass(frozen=True)
class Basket:
    """One shop's part of a cart."""

    total: int
    items: int = 1
    bulky_items: int = 0  # of those items


@dataclass(frozen=True)
class DeliveryOption:
    rule: DeliveryRule
    charge: int


def delivery_options(
    rules: Iterable[DeliveryRule], destination: Destination, basket: Basket
) -> list[DeliveryOption]:
    """Deliveries before pick-ups, each cheapest first. Empty if the shop cannot get it there.

    Of rules with one name, only those whose zone fits most closely apply. So "Standard" can cost
    more on an island than in the rest of its country.
    """
    fitting: dict[tuple[str, bool], list[tuple[tuple[int, int], DeliveryRule]]] = {}
    for rule in rules:
        if fit := Zone(rule.countries, rule.towns, rule.postcodes).fit(destination):
            fitting.setdefault((rule.name.casefold(), rule.is_pickup), []).append((fit, rule))
    options = []
    for alike in fitting.values():
        closest = max(fit for fit, _ in alike)
        possible = [
            DeliveryOption(rule, _charge(rule, basket))
            for fit, rule in alike
            if fit == closest and (rule.takes_bulky or not basket.bulky_items)
        ]
        options += sorted(possible, key=_order)[:1]
    return sorted(options, key=_order)


def _charge(rule: DeliveryRule, basket: Basket) -> int:
    is_free = rule.free_from is not None and basket.total >= rule.free_from
    ordinary = 0 if is_free else rule.per_order + rule.per_item * basket.items
    return ordinary + rule.per_bulky_item * basket.bulky_items


def _order(option: DeliveryOption) -> tuple[bool, int, int, str]:
    return option.rule.is_pickup, option.charge, option.rule.max_days, option.rule.name
