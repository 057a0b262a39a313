"""Delivery times are in working days, by the weekend of the store's country."""

from datetime import date, timedelta
from functools import cache

from babel import Locale, UnknownLocaleError
from django.conf import settings


def working_days_after(start: date, count: int) -> date:
    weekend = _weekend(settings.COUNTRY)
    while count:
        start += timedelta(days=1)
        count -= start.weekday() not in weekend
    return start


@cache
def _weekend(country: str) -> set[int]:
    try:
        locale = Locale.parse(f"und_{country}")
    except UnknownLocaleError:
        locale = Locale("en")
    return {locale.weekend_start, locale.weekend_end}
