"""Importing and storing shoppers' events."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import IO, NamedTuple

from django.db.models import Q

from accounts.customers import customer_ids
from accounts.models import User
from activity.models import Event, Guest
from catalog.history import LIMITS, customer_column, subject_columns, with_subjects
from core.among_query import AmongQuery
from core.bulk import exclusively, in_turns, insert_rows
from core.progress import Progress, silent
from core.tables.cells import Choice, Code
from core.tables.dates import Moment
from core.tables.header import Column
from core.tables.reading import open_table
from core.tables.report import HistoryReport

_FOR_EVER = datetime.max.replace(tzinfo=UTC)
_KINDS = {
    Event.Kind.VIEW.value: ("view", "viewed", "click"),
    Event.Kind.CART.value: ("cart", "add to cart"),
    Event.Kind.PURCHASE.value: ("purchase", "purchased", "buy", "order", "transaction"),
}


class NewEvent(NamedTuple):
    user: int | None
    time: datetime
    listing: int | None
    kind: int
    order: str = ""
    visitor: int | None = None


def _choices_of(model: type[User | Guest]) -> AmongQuery:
    chosen = Q(personalisation=False) | Q(history_cleared__isnull=False)
    fields = "pk", "personalisation", "history_cleared"
    return AmongQuery(
        lambda ids: model._default_manager.filter(chosen, pk__in=ids).values_list(*fields)
    )


_members_choices, _guests_choices = _choices_of(User), _choices_of(Guest)


def history_write() -> AbstractContextManager[None]:
    """So that a batch of events is stored wholly before a history is cleared, or wholly after."""
    return exclusively("history")


def store_events(events: Iterable[NewEvent], begun: datetime | None = None) -> int:
    """Store those that are not stored yet, in the order given, and count them.

    None is stored while its shopper has personalisation off, or if it was `begun` (by default, at
    its own time) before they cleared their history.
    """
    events = list(events)
    members = _closed_until(_members_choices, {each.user for each in events if each.user})
    guests = _closed_until(_guests_choices, {each.visitor for each in events if each.visitor})
    if members or guests:
        events = [
            each
            for each in events
            if (until := members.get(each.user) or guests.get(each.visitor)) is None
            or (begun or each.time) > until
        ]
    return insert_rows(Event, NewEvent._fields, events, unique=NewEvent._fields[:-1])


def _closed_until(choices: AmongQuery, ids: set[int]) -> dict[int | None, datetime | None]:
    return {
        id_: _FOR_EVER if is_on is False else cleared for id_, is_on, cleared in choices.rows(ids)
    }


def import_events(file: IO[bytes], progress: Progress = silent) -> HistoryReport:
    columns = [
        customer_column(required=True),
        *subject_columns(),
        Column("time", Moment(), ("timestamp", "date"), required=True),
        Column("event", Choice(_KINDS), ("event type", "type"), required=True),
        Column("order", Code(200), ("order id",)),
    ]
    report = HistoryReport()
    for batch in in_turns(with_subjects(open_table(file, columns, LIMITS), report, progress), 2000):
        users = customer_ids(record.values["customer"] for record, _ in batch)
        stored = store_events(
            NewEvent(
                users[record.values["customer"]],
                record.values["time"],
                subject.listing_id,
                record.values["event"],
                record.values.get("order") or "",
            )
            for record, subject in batch
        )
        report.imported += stored
        report.already_stored += len(batch) - stored
    return report
