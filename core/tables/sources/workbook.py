"""Excel and OpenDocument workbooks."""

import io
import pickle
import subprocess
import zipfile
from functools import partial

from core.errors import RefusalError
from core.processes import child_environment, python_command
from core.tables.cells import ExactNumber
from core.tables.sources.sheet import MEGABYTE, Rows, Sheet

MOST_MEGABYTES = 50
MOST_UNPACKED_MEGABYTES = 400
MOST_ROWS = 250_000
_MOST_SECONDS = 120


def workbook_sheets(data: bytes) -> list[Sheet]:
    if len(data) > MOST_MEGABYTES * MEGABYTE:
        raise _too_large(f"is larger than {MOST_MEGABYTES} MB")
    if data.startswith(b"PK") and _unpacked_size(data) > MOST_UNPACKED_MEGABYTES * MEGABYTE:
        raise _too_large(f"unpacks to more than {MOST_UNPACKED_MEGABYTES} MB")
    # One stray cell far out makes the reader ask for gigabytes, and failing that end its process.
    try:
        reader = subprocess.run(
            python_command("core.tables.sources.workbook_reader", MOST_ROWS),
            input=data,
            capture_output=True,
            env=child_environment(),
            timeout=_MOST_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError as error:
        raise _too_large("is damaged, or has cells too far out to be read") from error
    sheets = pickle.loads(reader.stdout)
    if isinstance(sheets, str):
        raise RefusalError(sheets)
    return [Sheet(partial(_rows, rows), name) for name, rows in sheets]


def _unpacked_size(data: bytes) -> int:
    try:
        return sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except zipfile.BadZipFile as error:
        raise RefusalError("The workbook is damaged or cut short.") from error


def _too_large(reason: str) -> RefusalError:
    return RefusalError(f"The workbook {reason}. Save the sheet as CSV, and use that.")


def _rows(rows: list[tuple[int, list[str], list[int]]]) -> Rows:
    for number, texts, numeric in rows:
        cells = texts.copy()
        for at in numeric:
            cells[at] = ExactNumber(cells[at])
        yield number, cells
