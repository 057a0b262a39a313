"""A process of its own, with capped memory: a workbook in, its rows or a fault's code out."""

import io
import pickle
import resource
import sys
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetVisibleEnum,
)

_MOST_MEMORY = 2 * 2**30

# A row's number, its cells as text, and the positions of those that hold fractions.
_Row = tuple[int, list[str], list[int]]


def _read(data: bytes, most_rows: int) -> list[tuple[str, list[_Row]]] | str:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets, count = [], 0
        for each in book.sheets_metadata:
            if each.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(each.name)
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                filled = [row for row in map(_row, range(1, len(rows) + 1), rows) if row[1]]
                if (count := count + len(filled)) > most_rows:
                    return "too long"
                sheets.append((each.name, filled))
    except PasswordError:
        return "locked"
    except CalamineError as error:
        return "sprawling" if "limit exceeded" in str(error) else "damaged"
    return sheets


def _row(number: int, values: Sequence[object]) -> _Row:
    cells = [
        each.replace("\0", "").strip() if isinstance(each, str) else _text(each) for each in values
    ]
    while cells and not cells[-1]:
        cells.pop()
    fractions = [at for at, each in enumerate(values) if isinstance(each, float) and each % 1]
    return number, cells, fractions


def _text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    # Fifteen digits are what a spreadsheet shows; the rest is binary noise.
    return f"{Decimal(f'{value:.15g}'):f}" if isinstance(value, float) else str(value)


if __name__ == "__main__":
    with suppress(ValueError):  # macOS has no such limit, or a lower one is set already
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    pickle.dump(_read(sys.stdin.buffer.read(), int(sys.argv[1])), sys.stdout.buffer)
