"""Numbers and dates as the reader's language writes them."""

from collections.abc import Iterable
from datetime import date, datetime
from functools import lru_cache

from babel import Locale
from babel.dates import format_date, format_time, format_timedelta, get_datetime_format
from babel.numbers import format_decimal, format_percent
from django.conf import settings
from django.utils import timezone
from django.utils.translation import get_language, gettext, override


def language() -> str:
    """The reader's, or outside a request the store's."""
    return get_language() or settings.LANGUAGE_CODE


def in_store_language() -> override:
    """For text that others will read, such as mail, whoever caused it to be written."""
    return override(settings.LANGUAGE_CODE)


@lru_cache
def locale_of(code: str) -> Locale:
    return Locale.parse(code, sep="-")


def number(value: float, pattern: str = "#,##0") -> str:
    return _number(value, pattern, language())


def percent(share: float) -> str:
    return _percent(round(share, 2), language())


def day(value: date, length: str = "medium") -> str:
    on = timezone.localdate(value) if isinstance(value, datetime) else value
    return _day(on, length, language())


def moment(value: datetime) -> str:
    """With the month's name, as 1/4 is April to some readers and January to others."""
    local, locale = timezone.localtime(value), locale_of(language())
    clock = format_time(local.time(), "short", locale=locale)
    return str(get_datetime_format("medium", locale)).replace("'", "").format(clock, day(local))


def ago(value: datetime) -> str:
    return format_timedelta(
        value - timezone.now(), add_direction=True, locale=locale_of(language())
    )


def listed(names: Iterable[str]) -> str:
    # Translators: between the items of a list.
    return gettext(", ").join(names)


@lru_cache(maxsize=20_000)
def _number(value: float, pattern: str, code: str) -> str:
    return format_decimal(value, pattern, locale_of(code))


@lru_cache(maxsize=1000)
def _percent(share: float, code: str) -> str:
    return format_percent(share, locale=locale_of(code))


@lru_cache(maxsize=2000)
def _day(value: date, length: str, code: str) -> str:
    return format_date(value, length, locale_of(code))
