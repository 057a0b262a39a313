"""The address of a list, changed in one respect."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

from core.money import store_currency
from recommend.sorting import Order
from search.specs.glossary import BRAND_NAME
from storefront.cards import Card
from storefront.results.asking import Asked
from storefront.results.listing import Listing


def parameters(asked: Asked) -> Iterator[tuple[str, str]]:
    """Only what differs from the default, and in one order, so that one list has one address."""
    filters = asked.filters
    singles = {
        "q": asked.query,
        "exact": "1" * asked.exact,
        "category": filters.category and filters.category.id,
        "min_price": plain_price(filters.min_price),
        "max_price": plain_price(filters.max_price),
        "rating": filters.rating,
        "in_stock": "1" * filters.in_stock,
        "sort": asked.order != Order.BEST and asked.order,
    }
    yield from ((name, str(value)) for name, value in singles.items() if value)
    yield from (("shop", slug) for slug in filters.shops)
    for name, values in filters.specs.items():
        yield from (spec_parameter(name, value) for value in values)


def spec_parameter(name: str, value: str) -> tuple[str, str]:
    return ("brand", value) if name == BRAND_NAME else ("spec", f"{name}:{value}")


def address(asked: Asked, **filters: Any) -> str:
    """Relative to the page."""
    if filters:
        asked = replace(asked, filters=replace(asked.filters, **filters))
    return "?" + "&".join(map(_encoded, parameters(asked)))


@lru_cache(maxsize=1000)  # a page's twenty addresses mostly repeat each other
def _encoded(parameter: tuple[str, str]) -> str:
    return urlencode([parameter], safe=":")


def leading_on(listing: Listing, cards: list[Card]) -> list[Card]:
    """So that each product opens on the variant, and the shop, that the shopper has asked for."""
    filters = listing.narrowing.filters
    specs = [(name, values[0]) for name, values in filters.specs.items() if len(values) == 1]
    specs += listing.wished_specs
    wanted = [spec_parameter(name, value) for name, value in specs if name != BRAND_NAME]
    wanted += [("shop", slug) for slug in filters.shops if len(filters.shops) == 1]
    if not wanted:
        return cards
    query = urlencode(wanted, safe=":")
    return [replace(card, url=f"{card.url}?{query}") for card in cards]


def plain_price(minor: int | None) -> str:
    if minor is None:
        return ""
    whole, _, fraction = store_currency().plain(minor).partition(".")
    return f"{whole}.{fraction}" if fraction.strip("0") else whole
