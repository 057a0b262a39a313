"""The one way in for every imported file: find the header, then read typed records."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import IO, Any

from core.errors import RefusalError
from core.progress import Progress, silent
from core.tables.cells import CellError, Reader, Text, plain_name
from core.tables.report import Report
from core.tables.source import Limits, Source

CLEAR = "<clear>"
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 50
_WIDEST_HEADER = 1000


@dataclass(frozen=True)
class Column:
    name: str
    reader: Reader
    aliases: Sequence[str] = ()
    required: bool = False


@dataclass(frozen=True, slots=True)
class Record:
    """One good row. A blank cell is left out, and a cell that says `<clear>` gives None."""

    row: int
    values: dict[str, Any]
    extras: dict[str, Any]


@dataclass(frozen=True)
class _Header:
    separator: str
    row: int
    cells: list[str]
    known: dict[int, Column]


class Table:
    """A file that has been checked as a whole, so a refusal comes before anything is written.

    A column that is not among `columns` is read by the reader that `extra` gives its heading.
    """

    def __init__(
        self,
        file: IO[bytes],
        columns: Sequence[Column],
        limits: Limits,
        extra: Callable[[str], Reader | None] = lambda heading: None,
    ) -> None:
        self._source = Source(file, limits)
        self._header = header = _find_header(self._source, columns)
        if len(header.cells) > limits.columns:
            raise RefusalError(f"The file has more than {limits.columns} columns.")
        self._columns = header.known | _extra_columns(header, extra)
        _refuse_repeated_headings(header, self._columns)
        self.names = {column.name for column in header.known.values()}
        self.extra_names = [c.name for at, c in self._columns.items() if at not in header.known]
        self.ignored = [h for at, h in enumerate(header.cells) if h and at not in self._columns]
        self._widths: Counter[int] = Counter()
        self.length = self._observe(limits)

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        header = self._header
        for number, cells in self._source.rows(header.separator):
            if number > header.row and cells != header.cells:  # joined files repeat the header
                yield number, cells

    def _observe(self, limits: Limits) -> int:
        observers = [(at, c.reader) for at, c in self._columns.items() if c.reader.observes]
        length = 0
        for length, (number, cells) in enumerate(self._rows(), 1):
            if length > limits.rows:
                raise RefusalError(f"The file has more than {limits.rows:,} rows. Split it.")
            self._widths[len(cells)] += 1
            for at, reader in observers:
                if at < len(cells) and cells[at]:
                    reader.observe(cells[at], number)
        if not length:
            raise RefusalError("The file has a header but no rows.")
        for at, reader in observers:
            reader.settle(self._header.cells[at], [reader for _, reader in observers])
        return length

    def records(self, report: Report, progress: Progress = silent) -> Iterator[Record]:
        """The good rows. The bad ones go into the report."""
        width = len(self._header.cells)
        # Some programs end every row with a separator. One longer row has shifted cells.
        widest = max(width, max(sorted(self._widths), key=self._widths.__getitem__))
        readers = [
            (at, column, lru_cache(256)(column.reader.read), at in self._header.known)
            for at, column in sorted(self._columns.items())
        ]
        for number, cells in self._rows():
            report.rows += 1
            if report.rows % 1000 == 0 or report.rows == self.length:
                progress(f"Row {report.rows:,} of {self.length:,}")
            if len(cells) > widest or any(cells[width:]):
                reason = f"more cells than the header; quote values with {self._header.separator!r}"
                report.reject(number, "", "", reason)
                continue
            cells += [""] * (width - len(cells))
            record = Record(number, {}, {})
            for at, column, read, known in readers:
                cell = cells[at]
                try:
                    value = read(cell) if cell and cell != CLEAR else None
                    if value is None and column.required:
                        raise CellError("a value is needed")
                except CellError as error:
                    report.reject(number, column.name, cell, str(error))
                    break
                if value is not None or cell == CLEAR:
                    (record.values if known else record.extras)[column.name] = value
            else:
                yield record


def _heading_key(heading: str) -> str:
    """Without case, spacing or punctuation. A currency's symbol stays, as it changes the sense."""
    symbols = [each for each in heading[:200] if unicodedata.category(each) == "Sc"]
    return plain_name(heading[:200]) + "".join(symbols)


def _headings(column: Column) -> list[set[str]]:
    """What the column may be headed, best first. "Price (USD)" may do; "Price (cents)" cannot."""
    units = ["", "optional", "required", *column.reader.units]
    return [
        {
            _heading_key(form)
            for unit in units
            for form in (name + unit, f"{name}in{unit}", unit + name)
        }
        for name in (column.name, *column.aliases)
    ]


def _known_columns(
    cells: list[str], headings: Sequence[tuple[Column, list[set[str]]]]
) -> dict[int, Column]:
    keys = [_heading_key(cell) for cell in cells[:_WIDEST_HEADER]]
    known: dict[int, Column] = {}
    for column, choices in headings:
        if best := next((each for each in choices if not each.isdisjoint(keys)), None):
            known |= {at: column for at, key in enumerate(keys) if key in best}
    return known


def _find_header(source: Source, columns: Sequence[Column]) -> _Header:
    """The early row, under any separator, that names the most known columns."""
    headings = [(column, _headings(column)) for column in columns]
    candidates = []
    for separator in _SEPARATORS:
        with suppress(RefusalError):  # quotes do not pair up under the wrong separator
            for number, cells in islice(source.rows(separator), _HEADER_WITHIN_ROWS):
                candidates.append(
                    _Header(separator, number, cells, _known_columns(cells, headings))
                )
    if not candidates:
        next(source.rows(","), None)  # raises the reason, if there is one
        raise RefusalError("The file is empty.")
    header = max(candidates, key=lambda each: (len(each.known), -each.row))
    if not header.known:
        expected = ", ".join(column.name for column in columns[:5])
        raise RefusalError(f"No header row was found. Expected columns such as {expected}.")
    found = {column.name for column in header.known.values()}
    if missing := [each.name for each in columns if each.required and each.name not in found]:
        unknown = [
            repr(c[:40]) for at, c in enumerate(header.cells) if c and at not in header.known
        ]
        hint = f" Not recognised: {', '.join(unknown[:10])}." if unknown else ""
        raise RefusalError(f"The header in row {header.row} lacks: {', '.join(missing)}.{hint}")
    return header


def _extra_columns(header: _Header, extra: Callable[[str], Reader | None]) -> dict[int, Column]:
    names = {at: Text(2**20).read(cell) for at, cell in enumerate(header.cells)}
    return {
        at: Column(name[:100], reader)
        for at, name in names.items()
        if name and at not in header.known and (reader := extra(name))
    }


def _refuse_repeated_headings(header: _Header, columns: dict[int, Column]) -> None:
    seen: dict[str, int] = {}
    for at, column in columns.items():
        first = seen.setdefault(column.name.casefold(), at)
        if first != at:
            raise RefusalError(
                f"The columns {header.cells[first]!r} and {header.cells[at]!r} both stand for "
                f"{column.name}. Remove or rename one."
            )
