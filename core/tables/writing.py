import csv
import io
import re
from collections.abc import Iterable, Sequence
from tempfile import TemporaryFile
from typing import Protocol

from django.http import FileResponse

# Text that a spreadsheet would run, and text that looks as if it had been guarded already.
FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


def write_table(out: Writable, rows: Iterable[Sequence[object]]) -> None:
    """Write CSV in which text stays text. The reader takes the guarding apostrophe off again."""
    csv.writer(out, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )


def table_download(name: str, rows: Iterable[Sequence[object]]) -> FileResponse:
    """The table as a file to save, with the byte-order mark by which Excel knows UTF-8."""
    text = io.TextIOWrapper(TemporaryFile(), "utf-8-sig", newline="")  # noqa: SIM115
    write_table(text, rows)
    text.seek(0)
    return FileResponse(text.detach(), as_attachment=True, filename=name)
