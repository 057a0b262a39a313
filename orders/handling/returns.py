"""Asking to send goods back, and the shop's answer. `credits.refund` completes a return."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from core.errors import RefusalError
from orders.handling.statuses import changing, clear_lateness
from orders.models import CreditNote, Line, OrderEvent, Part, Return, Role
from orders.purchases import note_returns
from orders.settings import checkout_settings
from orders.writing import SELLING, Actor, record

# For an approved return to arrive and be refunded.
_TIME_TO_REFUND = timedelta(days=21)


def last_return_day(part: Part) -> date | None:
    if not (part.delivered and part.return_days):
        return None
    return timezone.localdate(part.delivered) + timedelta(days=part.return_days)


def is_in_return_period(part: Part) -> bool:
    last_day = last_return_day(part)
    return last_day is not None and timezone.localdate() <= last_day


def request_return(part: Part, by: Actor, units: Mapping[int, int], reason: str) -> Return:
    """`units` are by line."""
    by.must_be(Role.SHOPPER)
    with changing(part, Part.Status.DELIVERED):
        if not is_in_return_period(part):
            raise RefusalError(_("The return period is over. You can still write to the shop."))
        if part.returns.filter(state__in=Return.OPEN).exists():
            raise RefusalError(_("A return is already open for this order."))
        kept = {each.id: each.kept for each in part.lines.all()}
        wanted = {id_: count for id_, count in units.items() if count}
        if not wanted or not all(0 < count <= kept.get(id_, 0) for id_, count in wanted.items()):
            raise RefusalError(_("Choose what to return, from the items that you have."))
        if not reason:
            raise RefusalError(_("Give a reason."))
        asked = part.returns.create(units=sorted(map(list, wanted.items())), reason=reason)
        _wait(part, timedelta(days=checkout_settings.get().answer_days))
        record(part, OrderEvent.Kind.RETURN_ASKED, by, reason)
        note_returns(part)
        return asked


def approve_return(asked: Return, by: Actor, instructions: str = "") -> None:
    by.must_be(*SELLING)
    _move(asked, by, (Return.State.REQUESTED,), Return.State.APPROVED, instructions)


def decline_return(asked: Return, by: Actor, reason: str) -> None:
    by.must_be(*SELLING)
    if not reason:
        raise RefusalError(_("Give a reason."))
    _move(asked, by, Return.OPEN, Return.State.DECLINED, reason)


def withdraw_return(asked: Return, by: Actor) -> None:
    by.must_be(Role.SHOPPER)
    _move(asked, by, Return.OPEN, Return.State.WITHDRAWN, "")


def unrefunded_units(
    asked: Return, lines: Iterable[Line], notes: Iterable[CreditNote]
) -> dict[int, int]:
    """By line, what of a return the credit notes since then have not dealt with."""
    left = Counter[int](dict(asked.units))
    for note in notes:
        if note.time >= asked.created:
            left.subtract({id_: units for id_, units, _amount in note.lines})
    return {each.id: left[each.id] for each in lines if left[each.id] > 0 and each.remaining}


def end_refunded_return(part: Part) -> None:
    """Call inside `changing`."""
    asked = part.returns.filter(state__in=Return.OPEN).first()
    if asked and not unrefunded_units(asked, part.lines.all(), part.credit_notes.all()):
        asked.state = Return.State.REFUNDED
        asked.save(update_fields=["state"])
        _wait(part, None)


def _move(
    asked: Return, by: Actor, states: tuple[Return.State, ...], state: Return.State, answer: str
) -> None:
    part = asked.part
    with changing(part, Part.Status.DELIVERED):
        if not part.returns.filter(id=asked.id, state__in=states).update(
            state=state, answer=answer
        ):
            raise RefusalError(_("This return has already been dealt with."))
        asked.state, asked.answer = state, answer
        _wait(part, _TIME_TO_REFUND if state == Return.State.APPROVED else None)
        record(part, OrderEvent.Kind(f"return {state}"), by, answer)
        note_returns(part)


def _wait(part: Part, time: timedelta | None) -> None:
    part.due = None if time is None else timezone.now() + time
    clear_lateness(part)
    part.save()
