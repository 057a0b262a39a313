"""How far a part has come, and when it should arrive."""

from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from core.locales import day
from orders.models import Part
from shops.delivery.working_days import working_days_after

Status = Part.Status
_ROAD = (Status.NEW, Status.ACCEPTED, Status.SHIPPED, Status.DELIVERED)


class Stage(NamedTuple):
    name: str
    is_reached: bool
    is_current: bool


def stages(part: Part) -> list[Stage]:
    """None for a part that is unpaid or has ended early."""
    if part.status not in _ROAD:
        return []
    names = [pgettext("order", "Ordered"), pgettext("order", "Accepted")]
    if part.is_pickup:
        names += _("Ready to collect"), _("Collected")
    else:
        names += pgettext("order", "Shipped"), pgettext("order", "Delivered")
    now = _ROAD.index(Status(part.status))
    return [Stage(name, at <= now, at == now) for at, name in enumerate(names)]


def expectation(part: Part) -> str:
    """The shop's working days, counted from when it got the order."""
    awaited = Part.BEFORE_DISPATCH if part.is_pickup else Part.UNDER_WAY
    if part.status not in awaited or part.min_days is None or part.max_days is None:
        return ""
    assert part.confirmed
    start = timezone.localdate(part.confirmed)
    first, last = (working_days_after(start, each) for each in (part.min_days, part.max_days))
    days = {"first": day(first), "last": day(last)}
    if last < timezone.localdate():
        return _("It was expected by %(last)s. You can ask the shop about it below.") % days
    if first == last:
        return _("Expected on %(last)s") % days
    return _("Expected between %(first)s and %(last)s") % days
