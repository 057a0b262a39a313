import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from accounts.customers import customer_ids
from catalog.history import LIMITS, Subject, customer_column, subject_columns, with_subjects
from core.bulk import in_turns, insert_rows
from core.errors import RefusalError
from core.progress import Progress, silent
from core.tables.cells import CellError, Code, Reader, Text
from core.tables.dates import Moment
from core.tables.header import Column
from core.tables.numbers import Number
from core.tables.reading import Record, open_table
from core.tables.report import HistoryReport
from reviews.models import Review
from reviews.sentiment.labelling import Label, labels
from reviews.totals import refresh_totals

_CONTENT: dict[str, Any] = {"rating": None, "title": "", "text": "", "time": None}
_IDENTITY = ("key", "shop", "listing", "user", "external_id", "source")
_OUT_OF_FIVE = re.compile(r"\s*(?:(?:/|out of)\s*5)?\s*(?:stars?)?$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Incoming:
    key: str
    subject: Subject
    values: dict[str, Any]


class _Stars(Number):
    units = ("1-5", "out of 5", "stars")
    rated = out_of_ten = 0

    def observe(self, cell: str, row: int) -> None:
        with suppress(CellError):
            if stars := self._stars(cell):
                self.rated += 1
                self.out_of_ten += 5 < stars <= 10

    def settle(self, heading: str, others: Sequence[Reader]) -> None:
        # Its fours and fives would pass for praise.
        if self.out_of_ten >= max(2, 0.3 * self.rated):
            raise RefusalError(f"The column {heading!r} seems to be out of 10. Give 1 to 5 stars.")

    def read(self, cell: str) -> float | None:
        stars = self._stars(cell)
        if stars is not None and not 1 <= stars <= 5:
            raise CellError("not from 1 to 5 stars")
        return stars

    def _stars(self, cell: str) -> float | None:
        # Nobody gives a thousand stars, so any mark is a decimal one.
        return super().read(_OUT_OF_FIVE.sub("", cell[:60]).replace(",", "."))


def import_reviews(file: IO[bytes], progress: Progress = silent) -> HistoryReport:
    """A review with a known id is updated. One without an id is known by its content."""
    columns = [
        *subject_columns(sku_required=False),
        Column("rating", _Stars(), ("stars",)),
        Column("text", Text(50_000, multiline=True), ("review", "review text", "body", "comment")),
        Column("title", Text(500), ("review title",)),
        Column("id", Code(200), ("review id",)),
        customer_column(required=False),
        Column("time", Moment(), ("timestamp", "date")),
        Column("source", Text(200)),
    ]
    table = open_table(file, columns, LIMITS)
    if "sku" not in table.names:
        raise RefusalError("The header lacks: sku. Leave its cells empty for reviews of a shop.")
    if not table.names & {"rating", "text"}:
        raise RefusalError("The header needs a rating or a text column.")

    report = HistoryReport()
    subjects: set[Subject] = set()
    for batch in in_turns(_keyed(with_subjects(table, report, progress), report), 2000):
        stored = _store(batch)
        report.imported += stored
        report.already_stored += len(batch) - stored
        subjects.update(review.subject for review in batch)
    progress("Adding up ratings")
    refresh_totals(
        listing_ids={each.listing_id for each in subjects if each.listing_id},
        shop_ids={each.shop_id for each in subjects if not each.listing_id},
    )
    return report


def _keyed(rows: Iterable[tuple[Record, Subject]], report: HistoryReport) -> Iterator[_Incoming]:
    seen: Counter[str] = Counter()
    for record, subject in rows:
        values = record.values
        if not any(values.get(name) for name in ("rating", "title", "text")):
            report.reject(record.row, "rating", "", "a rating or a text is needed")
            continue
        # Ids from different systems may collide, so an id counts only for its subject and writer.
        identity = (*subject[:2], values.get("customer"), values.get("source"))
        if external_id := values.get("id"):
            key = _digest(*identity, external_id)
        else:
            moment = values["time"].timestamp() if values.get("time") else None
            key = _digest(*identity, moment, *map(values.get, ("rating", "title", "text")))
        seen[key] += 1
        if seen[key] == 1:
            yield _Incoming(key, subject, values)
        elif external_id or values.get("customer"):
            report.reject(record.row, "id", external_id or "", "repeats an earlier row's review")
        else:  # two nameless people can well give the same stars
            yield _Incoming(_digest(key, seen[key]), subject, values)


def _digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).hexdigest()


def _store(batch: list[_Incoming]) -> int:
    rows = Review.objects.filter(key__in=[review.key for review in batch]).values("key", *_CONTENT)
    stored = {row.pop("key"): row for row in rows}
    changed = []
    for review in batch:
        given = {k: v or _CONTENT[k] for k, v in review.values.items() if k in _CONTENT}
        content = {**_CONTENT, **stored.get(review.key, {}), **given}
        if content != stored.get(review.key):
            changed.append((review, tuple(content.values())))
    users = customer_ids(name for review, _ in changed if (name := review.values.get("customer")))
    labelled = zip(changed, labels([content[:3] for _, content in changed]), strict=True)
    return insert_rows(
        Review,
        (*_IDENTITY, *_CONTENT, *Label._fields),
        ((*_identity(review, users), *content, *label) for (review, content), label in labelled),
        unique=("key",),
        replace=True,
    )


def _identity(review: _Incoming, users: dict[str, int]) -> tuple[Any, ...]:
    values = review.values
    user_id = users.get(values.get("customer") or "")
    return (
        review.key,
        *review.subject[:2],
        user_id,
        values.get("id") or "",
        values.get("source") or "",
    )
