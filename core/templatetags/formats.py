from collections.abc import Mapping
from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.translation import gettext

from core import locales
from core.money import store_currency
from core.sentences import retold

register = template.Library()
register.filter("count", locales.number)
register.filter("percent", locales.percent)
register.filter("day", locales.day)
register.filter("moment", locales.moment)
register.filter("ago", locales.ago)
register.filter("retold", retold)


@register.filter
def money(minor: int | None) -> str:
    return "–" if minor is None else store_currency().display(minor)


@register.filter
def words(name: str) -> str:
    """An identifier as a label: `held_out` reads "Held out"."""
    return name[:1].upper() + name[1:].replace("_", " ")


@register.filter
def stars(rating: float) -> str:
    return f"★ {locales.number(round(rating, 1), '0.0')}"


@register.filter
def score(value: float | None) -> str:
    return "–" if value is None else locales.number(value, "0.000")


@register.filter
def seconds(value: float) -> str:
    return gettext("%(seconds)s s") % {"seconds": locales.number(round(value, 1), "#,##0.0")}


@register.filter
def megabytes(size: int | None) -> str:
    """Of a size in bytes."""
    if size is None:
        return "–"
    return gettext("%(size)s MB") % {"size": locales.number(round(size / 2**20, 1), "#,##0.0")}


@register.filter
def time_zone(value: datetime) -> str:
    return timezone.localtime(value).tzname() or ""


@register.filter
def pairs(mapping: Mapping[str, object]) -> list[tuple[str, object]]:
    """In a template, `mapping.items` would find an entry called "items" first."""
    return list(mapping.items())
