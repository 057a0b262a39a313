"""Sentences that say how an order stands. Each states a stored fact, and none makes a promise."""

from django.utils import timezone
from django.utils.translation import gettext as _

from core.locales import day
from core.money import store_currency
from core.sentences import fill
from orders.handling.returns import is_in_return_period, last_return_day
from orders.models import Channel, Part, Return
from reviews.inbox.lateness import promised_day

Status = Part.Status


def is_late(part: Part) -> bool:
    last_day = promised_day(part)
    return _is_awaited(part) and last_day is not None and last_day < timezone.localdate()


def whereabouts(part: Part) -> list[str]:
    sentences = [_progress(part)]
    if part.status == Status.SHIPPED and not part.is_pickup:
        sentences += _tracking(part)
    if _is_awaited(part) and (last_day := promised_day(part)):
        due = (
            _("It was expected by %(day)s, and we are sorry for the delay.")
            if is_late(part)
            else _("It is expected by %(day)s.")
        )
        sentences.append(fill(due, day=day(last_day, "long")))
    return sentences


def returning(part: Part) -> list[str]:
    """How a return stands, or whether one can be asked for. Nothing if all was refunded."""
    last = max(part.returns.all(), key=lambda each: each.id, default=None)
    if last and last.state == Return.State.REQUESTED:
        return [_("We have your request for a return, and have not decided on it yet.")]
    if last and last.state == Return.State.APPROVED:
        return [_("We have approved your return. The details are on your order's page.")]
    if last and last.state == Return.State.DECLINED:
        return [_("We declined your request for a return. The reason is on your order's page.")]
    if part.status != Status.DELIVERED or not any(each.kept for each in part.lines.all()):
        return []
    if (last_day := last_return_day(part)) is None:
        return [_("This order was sold without a return period.")]
    sentence = (
        _("You can ask for a return on your order's page until %(day)s.")
        if is_in_return_period(part)
        else _("The return period for this order ended on %(day)s.")
    )
    return [fill(sentence, day=day(last_day, "long"))]


def refunds(part: Part) -> list[str]:
    """Only money that the shopper paid: a cancelled cash order has a credit note, but no refund."""
    sums = {"sent": 0, "due": 0, "ours": 0}
    for note in part.credit_notes.all():
        for each in note.refunds.all():
            state = "ours" if each.channel == Channel.SHOP else "sent" if each.sent else "due"
            sums[state] += each.amount
    sentences = {
        "sent": _("A refund of %(amount)s has been sent to you."),
        "due": _("A refund of %(amount)s has been agreed, and the store has yet to send it."),
        "ours": _("We have recorded a refund of %(amount)s, which we pay to you ourselves."),
    }
    display = store_currency().display
    return [fill(sentences[each], amount=display(sum_)) for each, sum_ in sums.items() if sum_]


def _is_awaited(part: Part) -> bool:
    return part.status in (Part.BEFORE_DISPATCH if part.is_pickup else Part.UNDER_WAY)


def _progress(part: Part) -> str:
    if part.status in Part.BEFORE_DISPATCH:
        if part.is_pickup:
            return _("Your order is not yet ready to collect.")
        return _("Your order has not been sent yet.")
    if part.status == Status.SHIPPED and part.shipped:
        if part.is_pickup:
            return _("Your order is ready to collect.")
        return fill(_("We sent your order on %(day)s."), day=day(part.shipped, "long"))
    if part.status == Status.DELIVERED and part.delivered:
        sentence = (
            _("Our records show that your order was collected on %(day)s.")
            if part.is_pickup
            else _("Our records show that your order was delivered on %(day)s.")
        )
        return fill(sentence, day=day(part.delivered, "long"))
    if part.status == Status.REFUSED:
        return _("Our records show that the parcel was refused or not collected.")
    return _("Your order has been cancelled.")


def _tracking(part: Part) -> list[str]:
    details = (
        (_("The carrier is %(value)s."), part.carrier),
        (_("The tracking number is %(value)s."), part.tracking_number),
        (_("You can follow it here: %(value)s"), part.tracking_url and f"{part.tracking_url}\n"),
    )
    return [fill(sentence, value=value) for sentence, value in details if value]
