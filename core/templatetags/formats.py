from collections.abc import Mapping

from django import template

from core.money import store_currency

register = template.Library()


@register.filter
def money(minor: int | None) -> str:
    return "–" if minor is None else store_currency().display(minor)


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"


@register.filter
def words(name: str) -> str:
    """An identifier as a label: `held_out` reads "Held out"."""
    return name[:1].upper() + name[1:].replace("_", " ")


@register.filter
def count(number: int) -> str:
    return f"{number:,}"


@register.filter
def stars(rating: float) -> str:
    return f"★ {rating:.1f}"


@register.filter
def score(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


@register.filter
def pairs(mapping: Mapping[str, object]) -> list[tuple[str, object]]:
    """In a template, `mapping.items` would find an entry called "items" first."""
    return list(mapping.items())
