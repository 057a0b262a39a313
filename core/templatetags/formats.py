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
