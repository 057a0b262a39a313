"""An order as finished rows, for shopper, shop and operator alike. See templates/orders/.

All that belongs to an order's parts is read in one query.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Model
from django.utils.translation import gettext as _

from catalog.models import Offer
from core.compiled import Rows, Slot
from core.joint_query import JointQuery
from core.locales import listed
from core.sentences import fill
from orders.models import CreditNote, Line, Message, Order, OrderEvent, Part, Refund, Return, Role
from orders.numbers import credit_note_name, invoice_name
from orders.wording import days_text, refund_words, status_tone, status_words, step_words
from shops.delivery.destination import country_name


class ShownLine(NamedTuple):
    line: Line
    product_id: int | None  # None once it has no page
    details: str  # its options, and its condition unless new


class Step(NamedTuple):
    time: datetime
    words: str
    by: str
    note: str
    amount: int | None
    kind: str


class ShownReturn(NamedTuple):
    asked: Return
    items: list[str]


class ShownRefund(NamedTuple):
    refund: Refund
    words: str


class ShownCredit(NamedTuple):
    note: CreditNote
    name: str
    items: list[str]
    refunds: list[ShownRefund]


class ShownMessage(NamedTuple):
    message: Message
    by: str
    is_own: bool


@dataclass(frozen=True)
class ShownPart:
    part: Part
    reader: Role
    lines: list[ShownLine]
    timeline: list[Step]
    returns: list[ShownReturn]
    credits: list[ShownCredit]
    messages: list[ShownMessage]

    @property
    def status(self) -> str:
        return status_words(self.part, self.reader)

    @property
    def tone(self) -> str:
        return status_tone(self.part)

    @property
    def days(self) -> str:
        return days_text(self.part)

    @property
    def invoice_name(self) -> str:
        return invoice_name(self.part) if self.part.invoice_number else ""

    @property
    def open_return(self) -> Return | None:
        return next((e.asked for e in self.returns if e.asked.state in Return.OPEN), None)


@dataclass(frozen=True)
class ShownOrder:
    """Never for a shop."""

    parts: list[ShownPart]
    timeline: list[Step]  # of the order as a whole
    refunds: list[ShownRefund]  # of payments that were not needed


def show_order(order: Order, reader: Role) -> ShownOrder:
    """In two queries. Each part comes with its shop."""
    records = _Records(order.id)
    return ShownOrder(
        [_shown(part, reader, records) for part in order.parts.select_related("shop")],
        _timeline(records.events[None], None),
        _refunds(records.refunds[None]),
    )


def show_part(part: Part, reader: Role) -> ShownPart:
    """Nothing of the order's other parts."""
    return _shown(part, reader, _Records(part.order_id))


def address_lines(order: Order) -> list[str]:
    town = " ".join(filter(None, [order.town, order.region, order.postcode]))
    return [each for each in (order.name, order.street, town, country_name(order.country)) if each]


def line_details(line: Line) -> str:
    details = [f"{name}: {value}" for name, value in line.options.items()]
    if line.condition != Offer.Condition.NEW:
        details.append(line.get_condition_display())
    return listed(details)


def _columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


def _belongings(order: Slot) -> dict[str, Rows]:
    def rows(model: Any, path: str = "part__order", *more: str) -> Any:
        return model.objects.filter(**{path: order}).order_by().values_list(*_columns(model), *more)

    product = "offer__listing__product"
    return {
        "lines": rows(Line, "part__order", product, f"{product}__title"),
        "events": rows(OrderEvent, "order"),
        "messages": rows(Message),
        "returns": rows(Return),
        "notes": rows(CreditNote),
        "refunds": rows(Refund, "order"),
    }


_query = JointQuery(_belongings)


class _Records:
    """By part, and refunds by credit note. None stands for the order as a whole."""

    def __init__(self, order_id: int) -> None:
        rows = _query.rows(order_id)
        self.products = {row.id: row[-2] if row[-1] else None for row in rows["lines"]}
        self.lines = _grouped(Line, rows["lines"])
        self.events = _grouped(OrderEvent, rows["events"])
        self.messages = _grouped(Message, rows["messages"])
        self.returns = _grouped(Return, rows["returns"])
        self.notes = _grouped(CreditNote, rows["notes"])
        self.refunds = _grouped(Refund, rows["refunds"], "credit_note_id")


def _grouped(model: Any, rows: list[Any], by: str = "part_id") -> dict[int | None, list[Any]]:
    groups, columns = defaultdict(list), _columns(model)
    for row in sorted(rows, key=lambda each: each.id):
        groups[getattr(row, by)].append(model.from_db("default", columns, row[: len(columns)]))
    return groups


def _shown(part: Part, reader: Role, records: _Records) -> ShownPart:
    lines = {each.id: each for each in records.lines[part.id]}
    return ShownPart(
        part,
        reader,
        [ShownLine(each, records.products[id_], line_details(each)) for id_, each in lines.items()],
        _timeline(records.events[part.id], part),
        [ShownReturn(each, _items(each.units, lines)) for each in records.returns[part.id]],
        [
            ShownCredit(
                note,
                credit_note_name(note),
                _items(note.lines, lines) + ([_("Delivery")] if note.delivery else []),
                _refunds(records.refunds[note.id]),
            )
            for note in records.notes[part.id]
        ],
        [
            ShownMessage(each, each.get_role_display(), each.role == reader)
            for each in records.messages[part.id]
        ],
    )


def _timeline(events: Sequence[OrderEvent], part: Part | None) -> list[Step]:
    return [
        Step(
            each.time,
            step_words(each, part),
            "" if each.role == Role.STORE else each.get_role_display(),
            each.note,
            each.amount,
            each.kind,
        )
        for each in events
        if each.kind != OrderEvent.Kind.MESSAGE
    ]


def _refunds(refunds: Sequence[Refund]) -> list[ShownRefund]:
    return [ShownRefund(each, refund_words(each)) for each in refunds]


def _items(units: Sequence[Sequence[int]], lines: Mapping[int, Line]) -> list[str]:
    return [counted(lines[line_id], count) for line_id, count, *_amount in units]


def counted(line: Line, units: int) -> str:
    """With the line's details, since variants share a title."""
    details = line_details(line)
    title = f"{line.title} ({details})" if details else line.title
    return fill("%(units)s × %(title)s", units=units, title=title) if units else title
