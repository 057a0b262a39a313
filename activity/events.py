"""Importing and storing shoppers' events."""

from collections.abc import Iterable
from datetime import datetime
from typing import IO, NamedTuple

from accounts.customers import customer_ids
from activity.models import Event
from catalog.history import LIMITS, customer_column, subject_columns, with_subjects
from core.bulk import in_turns, insert_rows
from core.progress import Progress, silent
from core.tables.cells import Choice, Code
from core.tables.dates import Moment
from core.tables.header import Column
from core.tables.reading import open_table
from core.tables.report import HistoryReport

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


def store_events(events: Iterable[NewEvent]) -> int:
    """Store those that are not stored yet, in the order given, and count them."""
    return insert_rows(Event, NewEvent._fields, events, unique=NewEvent._fields[:-1])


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
