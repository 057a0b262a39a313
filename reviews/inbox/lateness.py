"""When a shopper may expect a parcel."""

from datetime import date

from django.utils import timezone

from orders.models import Part
from shops.delivery.working_days import working_days_after

# After this many working days with no stated time, a shopper has reason to ask.
_PATIENCE = 10


def promised_day(part: Part) -> date | None:
    """The last of the days that the shop stated at checkout."""
    return None if part.max_days is None else _after(part, part.max_days)


def last_patient_day(part: Part) -> date:
    return promised_day(part) or _after(part, _PATIENCE)


def _after(part: Part, working_days: int) -> date:
    assert part.confirmed  # or else it would have no thread
    return working_days_after(timezone.localdate(part.confirmed), working_days)
