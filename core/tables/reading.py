"""The one way in for every imported file: typed records, from the rows below its header."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import IO, Any

from django.utils.translation import gettext, gettext_noop

from core.errors import RefusalError
from core.locales import listed
from core.progress import Progress, silent
from core.sentences import fill
from core.tables.cells import CellError, Reader, Text
from core.tables.header import Column, Header, Vocabulary, find_header
from core.tables.report import Problem, Report
from core.tables.sources.sheet import Limits

CLEAR = "<clear>"


@dataclass(slots=True)
class Record:
    """One row. A blank cell is left out, and a cell that says `<clear>` gives None."""

    row: int
    values: dict[str, Any]
    extras: dict[str, Any]
    problem: Problem | None = None  # its first; the cells that could be read are still there


class Table:
    """A file that has been checked as a whole, so a refusal comes before anything is written."""

    def __init__(self, header: Header, columns: Mapping[int, Column]) -> None:
        _refuse_repeated_headings(header, columns)
        self.header = header
        self.names = {column.name for column in columns.values() if not column.is_extra}
        self.extra_names = [column.name for column in columns.values() if column.is_extra]
        self._columns = columns
        self._widths: Counter[int] = Counter()
        self._last_row = 0
        self.length = self._observe()

    def _observe(self) -> int:
        header = self.header
        observers = [(at, c.reader) for at, c in self._columns.items() if c.reader.observes]
        length = 0
        for length, (self._last_row, cells) in enumerate(header.rows(), 1):
            header.limits.check_rows(length)
            width = len(cells)
            self._widths[width] += 1
            for at, reader in observers:
                if at < width and cells[at]:
                    reader.observe(cells[at], self._last_row)
        if not length:
            raise RefusalError(gettext("The file has a header but no rows."))
        for at, reader in observers:
            reader.settle(header.cells[at], [reader for _, reader in observers])
        return length

    def sure_headings(self) -> list[str]:
        """The header for a file of some of its rows."""
        headings = self.header.cells.copy()
        for at, column in self._columns.items():
            sure = column.reader.sure_heading(headings[at])
            if sure == column.name or sure not in self.names:
                headings[at] = sure
        return headings

    def records(self, report: Report, progress: Progress = silent) -> Iterator[Record]:
        """The good rows. The bad ones go into the report."""
        report.notes += self.header.notes()
        for record in self.all_records():
            report.rows += 1
            if report.rows % 1000 == 0 or report.rows == self.length:
                progress(
                    fill(gettext("Row %(done)s of %(rows)s"), done=report.rows, rows=self.length)
                )
            if record.problem:
                report.add(record.problem)
            else:
                yield record

    def all_records(self) -> Iterator[Record]:
        width = len(self.header.cells)
        is_separated = bool(self.header.sheet.separator)
        readers = [
            (at, column, lru_cache(256, typed=True)(column.reader.read))
            for at, column in self._columns.items()
        ]
        for number, cells in self.header.rows():
            record = Record(number, {}, {})
            if len(cells) != width:
                if is_separated and (reason := self._misshapen(number, cells)):
                    record.problem = Problem(number, "", "", reason)
                cells += [""] * (width - len(cells))
            for at, column, read in readers:
                cell = cells[at]
                if not cell and not column.required:
                    continue
                try:
                    value = read(cell) if cell and cell != CLEAR else None
                    if value is None and column.required:
                        raise CellError(gettext_noop("a value is needed"))
                except CellError as error:
                    if column.is_lenient:
                        record.extras[_name(self.header.cells[at])] = _name(cell)
                    else:
                        problem = Problem(number, column.name, cell[:80], str(error))
                        record.problem = record.problem or problem
                    continue
                if value is not None or cell == CLEAR:
                    found = record.extras if column.is_extra else record.values
                    if column.name not in found:
                        found[column.name] = value
                    elif column.gathers:
                        found[column.name] = [*(found[column.name] or ()), *(value or ())]
            yield record

    def _misshapen(self, number: int, cells: list[str]) -> str:
        width = len(self.header.cells)
        # Some programs end every row with a separator. One longer row has shifted cells.
        usual = max(sorted(self._widths), key=self._widths.__getitem__)
        if len(cells) > max(width, usual) or any(cells[width:]):
            return fill(
                gettext("more cells than the header; quote values with %(separator)s"),
                separator=repr(self.header.sheet.separator),
            )
        is_only_short_one = len(self._widths) == 2 and self._widths[len(cells)] == 1
        if (
            number == self._last_row
            and is_only_short_one
            and len(cells) < width
            and self.length > 5
        ):
            return gettext("fewer cells than every other row; the file may be cut short")
        return ""


def open_table(
    file: IO[bytes],
    columns: Sequence[Column],
    limits: Limits,
    extra: Callable[[str], Reader | None] = lambda heading: None,
) -> Table:
    """A column that is not among `columns` is read by the reader that `extra` gives its heading."""
    vocabulary = Vocabulary(columns)
    header = find_header(file, limits, lambda cells: len(vocabulary.columns(cells)))
    known = vocabulary.columns(header.cells)
    if not known:
        expected = listed(column.name for column in columns[:5])
        raise RefusalError(
            fill(
                gettext("No header row was found. Expected columns such as %(columns)s."),
                columns=expected,
            )
        )
    if missing := [each.name for each in columns if each.required and each not in known.values()]:
        lacks = gettext("The header in row %(row)s lacks: %(columns)s.")
        refusal = fill(lacks, row=str(header.row), columns=listed(missing))
        raise RefusalError(refusal + unrecognised(header, known))
    extras = {
        at: Column(name, reader, is_extra=True)
        for at, name in other_headings(header, known).items()
        if (reader := extra(name))
    }
    return Table(header, dict(sorted((known | extras).items())))


def other_headings(header: Header, known: Collection[int]) -> dict[int, str]:
    """The headings at the other positions, tidied. One that is repeated gets a number."""
    names: dict[int, str] = {}
    uses: Counter[str] = Counter()
    for at, cell in enumerate(header.cells):
        if at not in known and (name := _name(cell)):
            uses[name.casefold()] += 1
            names[at] = name if (use := uses[name.casefold()]) == 1 else f"{name} ({use})"
    return names


def unrecognised(header: Header, known: Collection[int]) -> str:
    names = [repr(name[:40]) for name in other_headings(header, known).values()]
    hint = fill(gettext("Not recognised: %(headings)s."), headings=listed(names[:10]))
    return f" {hint}" if names else ""


def _name(cell: str) -> str:
    return (Text(1000).read(cell[:200]) or "")[:100]


def _refuse_repeated_headings(header: Header, columns: Mapping[int, Column]) -> None:
    seen: dict[str, int] = {}
    for at, column in columns.items():
        if column.is_extra or column.has_spares:
            continue
        if (first := seen.setdefault(column.name, at)) != at:
            raise RefusalError(
                fill(
                    gettext(
                        "The columns %(first)s and %(second)s both stand for %(column)s. Remove "
                        "or rename one."
                    ),
                    first=repr(header.cells[first]),
                    second=repr(header.cells[at]),
                    column=column.name,
                )
            )
