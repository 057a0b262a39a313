import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from accounts.customers import customer_ids
from catalog.cards import catalog_write
from catalog.history import LIMITS, Subject, customer_column, subject_columns, with_subjects
from core.bulk import among, in_turns, insert_for_ids, update_rows
from core.errors import RefusalError
from core.progress import Progress, silent
from core.tables.cells import CellError, Code, Reader, Text, plain_name
from core.tables.dates import Moment
from core.tables.header import Column
from core.tables.numbers import Number
from core.tables.reading import Record, open_table
from core.tables.report import HistoryReport
from reviews.models import Mention, Review
from reviews.models.moderation import Withdrawal
from reviews.reading import read_waiting
from reviews.sentiment.stars import Label, label_by_stars
from reviews.writing.copies import Candidate, hold_copies, words_of
from reviews.writing.counting import recount
from reviews.writing.keys import is_own_key
from reviews.writing.staff import hold_staff_reviews
from reviews.writing.verifying import verify

_CONTENT: dict[str, Any] = {"rating": None, "title": "", "text": "", "time": None}
_IDENTITY = ("key", "shop", "listing", "user", "external_id", "source")
_TEXT_HEADINGS = (
    *("review", "review text", "body", "comment", "comment text", "message", "content"),
    *("review body", "review content", "comment content"),
)
_TIME_HEADINGS = ("timestamp", "date", "created at", "created time", "review date", "comment date")
_OUT_OF_FIVE = re.compile(r"\s*(?:(?:/|out of)\s*5)?\s*(?:stars?)?$", re.IGNORECASE)
_STANDINGS = {
    word: standing
    for standing, words in {
        (Review.Status.PUBLISHED, ""): "published publish approved active visible public live "
        "enabled ok yes true 1",
        (Review.Status.REMOVED, ""): "removed replaced rejected spam trash hidden deleted",
    }.items()
    for word in words.split()
}


@dataclass
class ReviewReport(HistoryReport):
    # Of those imported.
    held: int = 0  # as copies
    unpublished: int = 0  # as the file's status column asks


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


def import_reviews(file: IO[bytes], progress: Progress = silent) -> ReviewReport:
    """A review with a known id is updated. One without an id is known by its content."""
    columns = [
        *subject_columns(sku_required=False),
        Column("rating", _Stars(), ("stars", "star rating", "review rating")),
        Column("text", Text(50_000, multiline=True), _TEXT_HEADINGS),
        Column("title", Text(500), ("review title", "headline")),
        Column("id", Code(200), ("review id", "comment id")),
        customer_column(required=False),
        Column("time", Moment(), _TIME_HEADINGS),
        Column("source", Text(200), ("platform", "network")),
        Column("status", Text(200), ("review status", "approved", "comment approved")),
    ]
    unread: list[str] = []
    table = open_table(file, columns, LIMITS, extra=unread.append)
    report = ReviewReport()
    if "sku" not in table.names:
        if "source" not in table.names or "rating" in table.names:
            raise RefusalError(
                "The header lacks: sku. Leave its cells empty for reviews of a shop."
            )
        report.notes.append("With no sku column, each comment is taken to be about its shop.")
    if not table.names & {"rating", "text"}:
        raise RefusalError("The header needs a rating or a text column.")

    subjects: set[Subject] = set()
    for batch in in_turns(_keyed(with_subjects(table, report, progress), report), 2000):
        with catalog_write():
            _store(batch, report)
        subjects.update(review.subject for review in batch)
    progress("Adding up ratings")
    hold_staff_reviews()
    recount(subjects)
    read_waiting(progress)
    if report.held:
        report.notes.append(
            f"Held as copies of other reviews: {report.held:,}. They count for nothing until you "
            "publish them in the dashboard, under Reviews."
        )
    if report.unpublished:
        report.notes.append(
            f"Not published, because of their status: {report.unpublished:,}. They are in the "
            "dashboard, under Reviews."
        )
    if names := [repr(name) for name in unread if name != "sentiment"]:  # as the export has
        report.notes.append(f"Columns not read: {', '.join(names[:20])}.")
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
            key = external_id if is_own_key(external_id) else _digest(*identity, external_id)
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


def _store(batch: list[_Incoming], report: ReviewReport) -> None:
    """What a writer or the operator has done here, no file undoes."""
    keys = among([review.key for review in batch])
    rows = Review.objects.filter(key__in=keys).values_list(
        "key", "id", "user", "status", "is_written_here", *_CONTENT, named=True
    )
    stored = {row.key: row for row in rows}
    deleted = set(Withdrawal.objects.filter(key__in=keys).values_list("key", flat=True))
    new, changed = [], []
    for review in batch:
        given = {k: v or _CONTENT[k] for k, v in review.values.items() if k in _CONTENT}
        if row := stored.get(review.key):
            before = {name: getattr(row, name) for name in _CONTENT}
            if not row.is_written_here and before | given != before:
                changed.append((row, before | given))
        elif review.key not in deleted:
            new.append((review, _CONTENT | given))
    inserted = _insert(new)
    report.unpublished += sum(not each.is_published for each in inserted)
    written = [*_update(changed), *inserted]
    report.held += hold_copies([each for each in written if each.words != each.former_words])
    if named := [each.id for each in written if each.user_id]:
        verify(Review.objects.filter(id__in=among(named)))
    report.imported += len(written)
    report.already_stored += len(batch) - len(written)


def _insert(new: list[tuple[_Incoming, dict[str, Any]]]) -> list[Candidate]:
    users = customer_ids(name for review, _ in new if (name := review.values.get("customer")))
    fields = (*_IDENTITY, "status", "doubt", *_CONTENT, *Label._fields)
    rows: list[tuple[Any, ...]] = [
        (*_identity(review, users), *_standing(review), *_labelled(content))
        for review, content in new
    ]
    user_at, status_at = fields.index("user"), fields.index("status")
    return [
        _candidate(id_, row[user_at], row[status_at], content)
        for id_, row, (_, content) in zip(
            insert_for_ids(Review, fields, rows), rows, new, strict=True
        )
    ]


def _update(changed: list[tuple[Any, dict[str, Any]]]) -> list[Candidate]:
    rows = ((*_labelled(content), False, row.id) for row, content in changed)
    update_rows(Review, (*_CONTENT, *Label._fields, "is_read"), rows)
    Mention.objects.filter(review__in=among([row.id for row, _ in changed])).delete()
    return [
        _candidate(row.id, row.user, row.status, content, words_of(row.title, row.text))
        for row, content in changed
    ]


def _labelled(content: dict[str, Any]) -> tuple[Any, ...]:
    return *content.values(), *label_by_stars(content["rating"])


def _standing(review: _Incoming) -> tuple[int, str]:
    """Systems have many words for "not approved", so an unknown one waits for the operator."""
    word = plain_name(review.values.get("status") or "published")
    status, doubt = _STANDINGS.get(word, (Review.Status.HELD, Review.Doubt.IMPORTED))
    return int(status), str(doubt)


def _candidate(
    id_: int, user_id: int | None, status: int, content: dict[str, Any], former_words: str = ""
) -> Candidate:
    words = words_of(content["title"], content["text"])
    is_published = status == Review.Status.PUBLISHED
    return Candidate(id_, user_id, is_published, words, former_words, may_repeat_itself=True)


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
