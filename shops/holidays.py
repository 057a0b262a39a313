"""A shop's holiday, by the days of the store's time zone."""

from datetime import date

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from core.errors import RefusalError
from shops.changes import announce_change
from shops.models import Shop

_NO_HOLIDAY = {"away_from": None, "away_until": None, "away_message": ""}


def plan_holiday(shop: Shop, first_day: date, last_day: date | None, message: str) -> None:
    if last_day and last_day < first_day:
        raise RefusalError(_("The last day is before the first."))
    if last_day and last_day < timezone.localdate():
        raise RefusalError(_("The last day has already passed."))
    row = Shop.objects.filter(id=shop.id)
    row.update(away_from=first_day, away_until=last_day, away_message=message)
    _follow_calendar(row)


def end_holiday(shop: Shop) -> None:
    row = Shop.objects.filter(id=shop.id)
    row.update(**_NO_HOLIDAY)
    _follow_calendar(row)


def start_and_end_holidays() -> None:
    _follow_calendar(Shop.objects.all())


def _follow_calendar(shops: QuerySet[Shop]) -> None:
    today = timezone.localdate()
    if (past := shops.filter(away_until__lt=today)).exists():
        past.update(**_NO_HOLIDAY)
    has_begun = Q(away_from__lte=today)
    for is_away, out_of_step in (
        (True, shops.filter(has_begun)),
        (False, shops.exclude(has_begun)),
    ):
        for shop in out_of_step.exclude(is_away=is_away):
            if out_of_step.filter(id=shop.id).update(is_away=is_away):
                shop.is_away = is_away
                announce_change(shop)
