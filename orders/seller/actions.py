"""The forms of a part's page, which are the same for the shop and the operator."""

from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from catalog.editing.fields import TextField
from core.errors import RefusalError
from core.money import store_currency
from orders.handling import credits, deadlines, returns, steps
from orders.handling.messages import LONGEST_MESSAGE, send_message
from orders.models import Channel, Part, Return
from orders.money.refunds import take_over_refund
from orders.seller.answering import needs_no_answer
from orders.seller.desk import Desk, changed
from orders.showing import ShownCredit, ShownPart
from shops.forms import Form, text_area

Status = Part.Status


class PageForm(Form):
    """One of several on a page. Only the one whose button was pressed is bound."""

    def __init__(self, request: HttpRequest, action: str, **options: Any) -> None:
        super().__init__(request, auto_id=f"{action}-%s", **options)
        self.action = action
        self.is_bound = self.is_bound and request.POST.get("action") == action


class Action(PageForm):
    name: ClassVar[str]
    statuses: ClassVar[tuple[str, ...]] = ()
    leads_to: ClassVar[str] = ""
    is_dangerous = False
    label = hint = ""

    def __init__(self, request: HttpRequest, desk: Desk, shown: ShownPart) -> None:
        super().__init__(request, f"{self.name}-{desk.part.id}")
        self.desk, self.part, self.shown = desk, desk.part, shown
        self.describe()

    def describe(self) -> None:
        """Sets `label` and `hint`."""
        raise NotImplementedError

    def run(self, **values: Any) -> str:
        """Gives the words that say it is done."""
        raise NotImplementedError

    @property
    def applies(self) -> bool:
        return self.part.status in self.statuses

    @property
    def is_allowed(self) -> bool:
        return True

    @property
    def is_next(self) -> bool:
        """The usual next step, which the page shows unfolded."""
        return False

    @property
    def is_done(self) -> bool:
        return self.part.status == self.leads_to

    def carry_out(self) -> str:
        if self.is_done:  # a double click, most likely
            return _("This had already been done.")
        with self.desk.as_seen(self.data.get("seen", "")):
            if not self.applies:
                raise changed()
            return self.run(**self.cleaned_data)

    def about_money(self, sentence: str) -> str:
        return sentence % {"amount": store_currency().display(self.part.remaining)}


def reason_field(*, required: bool = True) -> TextField:
    label = gettext_lazy("Reason, for the shopper")
    return TextField(1000, required=required, label=label, widget=text_area(2))


class Accept(Action):
    name, statuses, leads_to = "accept", (Status.NEW,), Status.ACCEPTED
    is_next = True

    def describe(self) -> None:
        self.label = _("Accept the order")
        self.hint = _("Tells the shopper that the order is being prepared.")

    def run(self, **values: Any) -> str:
        steps.accept(self.part, self.desk.by)
        return _("The order is accepted.")


class _Tracked(Action):
    carrier = TextField(80, label=gettext_lazy("Carrier"))
    number = TextField(100, label=gettext_lazy("Tracking number"))
    url = TextField(500, label=gettext_lazy("Tracking link"), widget=forms.URLInput)


class Ship(_Tracked):
    name, statuses, leads_to = "ship", Part.BEFORE_DISPATCH, Status.SHIPPED

    @property
    def is_next(self) -> bool:
        return self.part.status == Status.ACCEPTED

    def describe(self) -> None:
        if self.part.is_pickup:
            self.fields.clear()
            self.label = _("Mark as ready to collect")
            self.hint = _("Tells the shopper to come for it.")
        else:
            self.label = _("Mark as shipped")
            self.hint = _("Tracking is optional, and can be corrected later.")

    def run(self, **values: Any) -> str:
        steps.ship(self.part, self.desk.by, steps.Tracking(**values))
        return _("It is ready to collect.") if self.part.is_pickup else _("The order is shipped.")


class Track(_Tracked):
    name, statuses = "track", (Status.SHIPPED,)

    @property
    def applies(self) -> bool:
        return super().applies and not self.part.is_pickup

    def describe(self) -> None:
        part, self.label = self.part, _("Correct the tracking")
        self.initial = {
            "carrier": part.carrier,
            "number": part.tracking_number,
            "url": part.tracking_url,
        }

    def run(self, **values: Any) -> str:
        steps.correct_tracking(self.part, self.desk.by, steps.Tracking(**values))
        return _("The tracking is saved.")


class Deliver(Action):
    name, statuses, leads_to = "deliver", (Status.ACCEPTED, Status.SHIPPED), Status.DELIVERED

    @property
    def is_next(self) -> bool:
        return self.part.status == Status.SHIPPED

    def describe(self) -> None:
        self.label = _("Mark as collected") if self.part.is_pickup else _("Mark as delivered")
        self.hint = self.about_money(
            _("Only once the shopper has the goods, and has paid %(amount)s in cash.")
            if self.desk.is_cash
            else _("Only once the shopper has the goods. The sale then goes to the shop's balance.")
        )

    def run(self, **values: Any) -> str:
        steps.deliver(self.part, self.desk.by)
        return _("The order is collected.") if self.part.is_pickup else _("The order is delivered.")


class _Closing(Action):
    is_dangerous = True

    @property
    def is_allowed(self) -> bool:
        return self.desk.handles_money or self.desk.is_cash

    def with_money(self, hint: str) -> str:
        money = (
            _("Nothing was paid, so nothing is refunded.")
            if self.desk.is_cash
            else _("The store refunds %(amount)s to the shopper.")
        )
        return f"{hint} {self.about_money(money)}"


class Cancel(_Closing):
    name, leads_to = "cancel", Status.CANCELLED
    statuses: ClassVar[tuple[str, ...]] = Part.BEFORE_DISPATCH
    reason = reason_field()

    def describe(self) -> None:
        self.label = _("Cancel the order")
        if self.desk.is_operator:
            self.label = _("Cancel this shop's part")
        self.hint = self.with_money(_("The goods go on sale again."))

    def run(self, **values: Any) -> str:
        credits.cancel(self.part, self.desk.by, values["reason"])
        return _("It is cancelled.")


class Lose(Cancel):
    name, statuses = "lose", (Status.SHIPPED,)

    @property
    def is_allowed(self) -> bool:
        """Even for cash, since it writes the goods off."""
        return self.desk.handles_money

    def describe(self) -> None:
        self.label = _("Cancel as lost")
        self.hint = self.with_money(_("The goods do not go back into stock."))

    def run(self, **values: Any) -> str:
        credits.mark_lost(self.part, self.desk.by, values["reason"])
        return _("It is cancelled.")


class Refuse(_Closing):
    name, statuses, leads_to = "refuse", (Status.SHIPPED,), Status.REFUSED
    reason = reason_field(required=False)

    def describe(self) -> None:
        self.label = _("Mark as not collected") if self.part.is_pickup else _("Mark as refused")
        self.hint = self.with_money(
            _("Only once the shop has the goods. They go back into stock, with no commission.")
        )

    def run(self, **values: Any) -> str:
        credits.mark_refused(self.part, self.desk.by, values["reason"])
        return _("The goods are back in stock.")


class _Answer(Action):
    """Its statuses are those of the latest return."""

    @property
    def return_state(self) -> str:
        return self.shown.returns[-1].asked.state if self.shown.returns else ""

    @property
    def applies(self) -> bool:
        return self.return_state in self.statuses

    @property
    def is_done(self) -> bool:
        return self.return_state == self.leads_to


class Approve(_Answer):
    name, statuses, leads_to = "approve", (Return.State.REQUESTED,), Return.State.APPROVED
    is_next = True
    instructions = TextField(
        1000, label=gettext_lazy("How and where to send it back"), widget=text_area(3)
    )

    def describe(self) -> None:
        self.label = _("Approve the return")
        self.hint = _("No money moves yet. Refund it when the goods are back.")

    def run(self, **values: Any) -> str:
        returns.approve_return(self.shown.returns[-1].asked, self.desk.by, values["instructions"])
        return _("The return is approved.")


class Decline(_Answer):
    name, statuses, leads_to = "decline", Return.OPEN, Return.State.DECLINED
    is_dangerous = True
    reason = reason_field()

    def describe(self) -> None:
        self.label = _("Decline the return")

    def run(self, **values: Any) -> str:
        returns.decline_return(self.shown.returns[-1].asked, self.desk.by, values["reason"])
        return _("The return is declined.")


class TakeOver(Action):
    name = "unpaid"
    is_dangerous = True
    reason = reason_field(required=False)

    @cached_property
    def notes(self) -> dict[str, ShownCredit]:
        return {
            str(credit.note.id): credit
            for credit in self.shown.credits
            if any(each.refund.channel == Channel.SHOP for each in credit.refunds)
        }

    @property
    def applies(self) -> bool:
        return bool(self.notes)

    @property
    def is_allowed(self) -> bool:
        return self.desk.is_operator

    def describe(self) -> None:
        self.label = _("Pay a refund that the shop did not")
        self.hint = _("You send it to the shopper by bank transfer. The shop is charged for it.")
        money = store_currency().display
        self.fields["credit_note"] = forms.ChoiceField(
            label=_("Credit note"),
            choices=[(id_, f"{e.name}: {money(e.note.amount)}") for id_, e in self.notes.items()],
            error_messages={"invalid_choice": _("This had already been done.")},
        )
        self.order_fields(["credit_note"])

    def run(self, **values: Any) -> str:
        take_over_refund(self.notes[values["credit_note"]].note, self.desk.by, values["reason"])
        return _("The refund waits for you under Money, Refunds.")


class Settle(Action):
    name = "settle"
    note = TextField(1000, label=gettext_lazy("Note, for both sides"), widget=text_area(2))

    @property
    def applies(self) -> bool:
        return bool(self.part.trouble)

    @property
    def is_done(self) -> bool:
        return not self.part.trouble

    @property
    def is_allowed(self) -> bool:
        return self.desk.is_operator

    def describe(self) -> None:
        self.label = _("Close the case")
        self.hint = _("Takes it off your list. If a late step is still open in a week, it is back.")

    def run(self, **values: Any) -> str:
        deadlines.settle_trouble(self.part, self.desk.by, values["note"])
        return _("The case is closed.")


class Write(Action):
    name = "write"
    text = TextField(LONGEST_MESSAGE, required=True, widget=text_area(3))

    def describe(self) -> None:
        self.label = pgettext("message", "Send")
        self.fields["text"].label = (
            _("Write to the shopper and the shop")
            if self.desk.is_operator
            else _("Write to the shopper")
        )

    def carry_out(self) -> str:
        send_message(self.part, self.desk.by, self.cleaned_data["text"])
        return _("Your message is sent.")


class Dismiss(Action):
    name = "dismiss"
    message = forms.IntegerField(min_value=1, max_value=2**62, widget=forms.HiddenInput)

    def describe(self) -> None:
        self.label = _("Needs no answer")

    def carry_out(self) -> str:
        needs_no_answer(self.part, self.cleaned_data["message"])
        return _("That message no longer waits for an answer.")


STEPS = (Accept, Ship, Deliver, Approve, Track, Decline, Refuse, Cancel, Lose, TakeOver, Settle)


def take_action(request: HttpRequest, actions: list[Action]) -> bool:
    """False if the page must be shown again, with the errors of the form that was sent."""
    action = next((each for each in actions if each.is_bound), None)
    if action is None:
        return False
    if not action.is_allowed:
        raise PermissionDenied
    if not action.is_valid():
        return False
    try:
        messages.success(request, action.carry_out())
    except RefusalError as refusal:
        action.add_error(None, str(refusal))
    return not action.errors
