"""Excel and OpenDocument workbooks."""

import io
import pickle
import subprocess
import zipfile
from functools import partial

from django.utils.translation import gettext

from core.errors import RefusalError
from core.processes import child_environment, python_command
from core.sentences import fill
from core.tables.cells import ExactNumber
from core.tables.sources.sheet import MEGABYTE, Rows, Sheet

MOST_MEGABYTES = 50
MOST_UNPACKED_MEGABYTES = 400
MOST_ROWS = 250_000
_MOST_SECONDS = 120


def workbook_sheets(data: bytes) -> list[Sheet]:
    if len(data) > MOST_MEGABYTES * MEGABYTE:
        raise _try_csv(gettext("The workbook is larger than %(most)s MB."), most=MOST_MEGABYTES)
    if data.startswith(b"PK") and _unpacked_size(data) > MOST_UNPACKED_MEGABYTES * MEGABYTE:
        raise _try_csv(
            gettext("The workbook unpacks to more than %(most)s MB."), most=MOST_UNPACKED_MEGABYTES
        )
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
        raise _try_csv(
            gettext("The workbook is damaged, or has cells too far out to be read.")
        ) from error
    sheets = pickle.loads(reader.stdout)
    if isinstance(sheets, str):
        raise _refusal(sheets)
    return [Sheet(partial(_rows, rows), name) for name, rows in sheets]


def _unpacked_size(data: bytes) -> int:
    try:
        return sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except zipfile.BadZipFile as error:
        raise RefusalError(gettext("The workbook is damaged or cut short.")) from error


def _refusal(fault: str) -> RefusalError:
    """The reader's process has no Django, and so names the fault by a code."""
    match fault:
        case "too long":
            too_long = gettext("The workbook has more than %(most)s rows. Save it as CSV.")
            return RefusalError(fill(too_long, most=MOST_ROWS))
        case "locked":
            return RefusalError(
                gettext("The workbook is locked with a password. Save it without one.")
            )
        case "sprawling":
            return _try_csv(gettext("The workbook has cells too far out to be read."))
    return _try_csv(gettext("The workbook is damaged, or is none."))


def _try_csv(fault: str, **values: int) -> RefusalError:
    advice = gettext("Save the sheet as CSV, and use that.")
    return RefusalError(f"{fill(fault, **values)} {advice}")


def _rows(rows: list[tuple[int, list[str], list[int]]]) -> Rows:
    for number, texts, numeric in rows:
        cells = texts.copy()
        for at in numeric:
            cells[at] = ExactNumber(cells[at])
        yield number, cells
