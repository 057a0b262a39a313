"""Finding a file's header, and which column each of its headings names."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, pairwise, zip_longest
from typing import IO

from django.utils.translation import gettext

from core.errors import RefusalError
from core.locales import listed
from core.sentences import fill
from core.tables.cells import Reader, plain_name
from core.tables.sources.opening import open_sheets
from core.tables.sources.sheet import Limits, Rows, Sheet

_HEADER_WITHIN_ROWS = 50
_WIDEST_HEADER = 1000
_HARMLESS = ("optional", "required")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    reader: Reader
    aliases: Sequence[str] = ()  # best first
    required: bool = False
    # Its other headings stand in where the best one's cell is blank, as UPC does for EAN.
    has_spares: bool = False
    # Its reader gives lists, and those of all its headings are joined.
    gathers: bool = False
    # A cell that the reader refuses is kept as an extra, and does not cost its row.
    is_lenient: bool = False
    is_extra: bool = False


@lru_cache(maxsize=8192)
def heading_key(heading: str) -> str:
    """Without case, spacing, accents or punctuation. A currency's symbol changes the sense."""
    heading = heading[:200]
    if heading.isascii():
        return plain_name(heading) + "$" * heading.count("$")
    letters = [each for each in unicodedata.normalize("NFKD", heading) if not _is_accent(each)]
    symbols = [each for each in letters if unicodedata.category(each) == "Sc"]
    return plain_name("".join(letters)) + "".join(symbols)


def _is_accent(character: str) -> bool:
    return "\u0300" <= character <= "\u036f"


class Vocabulary:
    """What some columns may be headed. "Price (USD)" may do for price; "Price (cents)" cannot."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._meanings: dict[str, tuple[Column, int]] = {}
        self._units: dict[str, set[Column]] = defaultdict(set)
        for column in columns:
            for rank, name in enumerate((column.name, *column.aliases)):
                self._meanings.setdefault(heading_key(name), (column, rank))
            for unit in (*_HARMLESS, *column.reader.units):
                self._units[heading_key(unit)].add(column)
        self._all_units = tuple(self._units)

    def columns(self, headings: Sequence[str]) -> dict[int, Column]:
        """By position, and a column's better headings first."""
        found = [
            (meaning[1], at, meaning[0])
            for at, heading in enumerate(headings[:_WIDEST_HEADER])
            if heading and (meaning := self._meaning(heading_key(heading)))
        ]
        best: dict[Column, int] = {}
        return {
            at: column
            for rank, at, column in sorted(found, key=lambda each: each[:2])
            if best.setdefault(column, rank) == rank or column.has_spares
        }

    def _meaning(self, key: str) -> tuple[Column, int] | None:
        if key in self._meanings or not (
            key.endswith(self._all_units) or key.startswith(self._all_units)
        ):
            return self._meanings.get(key)
        for unit, columns in self._units.items():
            stems = key.removesuffix(unit), key.removesuffix(f"in{unit}"), key.removeprefix(unit)
            for meaning in filter(None, map(self._meanings.get, stems)):
                if meaning[0] in columns:
                    return meaning
        return None


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    row: int
    cells: list[str]
    limits: Limits
    # A workbook's further sheets, each with the row of this same header, if it has one.
    other_sheets: tuple[tuple[Sheet, int | None], ...] = ()
    columns_skipped: int = 0

    def rows(self) -> Rows:
        """The rows below it. Further sheets are numbered on from the first."""
        number = 0
        for sheet, header_row in ((self.sheet, self.row), *self.other_sheets):
            start = number
            for own_number, cells in sheet.rows() if header_row is not None else ():
                number = start + own_number
                del cells[: self.columns_skipped]
                # Files that were joined repeat the header.
                if own_number > (header_row or 0) and cells != self.cells and any(cells):
                    yield number, cells

    def without_first_column(self) -> "Header":
        return replace(self, cells=self.cells[1:], columns_skipped=1)

    def notes(self) -> list[str]:
        same = [repr(sheet.name) for sheet, row in self.other_sheets if row is not None]
        other = [repr(sheet.name) for sheet, row in self.other_sheets if row is None]
        first = repr(self.sheet.name)
        notes = []
        if same:
            note = gettext("Rows are numbered on through %(sheets)s.")
            notes.append(fill(note, sheets=listed([first, *same])))
        if other:
            note = gettext("Sheets not read, as their columns differ from %(first)s: %(sheets)s.")
            notes.append(fill(note, first=first, sheets=listed(other)))
        return notes


def find_header(file: IO[bytes], limits: Limits, known: Callable[[list[str]], int]) -> Header:
    """The early row, in any sheet or under any separator, with the most `known` headings.

    If none has any, it is the first of the widest.
    """
    candidates: list[tuple[Sheet, int, list[str]]] = []
    refusals = []
    for sheet in open_sheets(file, limits):
        try:
            early = islice(sheet.rows(), 1 if sheet.starts_with_header else _HEADER_WITHIN_ROWS)
            candidates.extend((sheet, *row) for row in early)
        except RefusalError as refusal:  # quotes do not pair up under the wrong separator
            refusals.append(refusal)
    if not candidates:
        raise refusals[0] if refusals else RefusalError(gettext("The file is empty."))

    def merit(candidate: tuple[Sheet, int, list[str]]) -> tuple[int, int, int]:
        sheet, number, cells = candidate
        count, width = known(cells), sum(map(bool, cells))
        # A lone word is more likely a title, or a note beside the table, than a header.
        return count, min(width, 2) if count else width, 0 if sheet.name else -number

    sheet, number, cells = max(candidates, key=merit)
    limits.check_columns(len(cells))
    below = next((c for s, row, c in candidates if s is sheet and row == number + 1), [])
    depth = 2 if _is_second_header_row(cells, below) else 1
    others: dict[Sheet, int | None] = {}
    for other, row, its_cells in candidates:
        if other.name and other is not sheet and others.get(other) is None:
            others[other] = row + depth - 1 if its_cells == cells else None
    headings = _joined(cells, below) if depth == 2 else cells
    return Header(sheet, number + depth - 1, headings, limits, tuple(others.items()))


def _is_second_header_row(header: list[str], below: list[str]) -> bool:
    """One heading over two columns, such as Price over net and gross, leaves the second blank."""
    pairs = list(zip_longest(header, below, fillvalue=""))
    spans = any(
        a and under_a and not b and under_b for (a, under_a), (b, under_b) in pairwise(pairs)
    )
    is_blank_at_first = not next(under for heading, under in pairs if heading)
    return spans and is_blank_at_first and not any(map(str.isdigit, "".join(below)))


def _joined(header: list[str], below: list[str]) -> list[str]:
    headings, over = [], ""
    for heading, under in zip_longest(header, below, fillvalue=""):
        over = heading or over
        headings.append(f"{over} {under}".strip() if under else heading)
    return headings
