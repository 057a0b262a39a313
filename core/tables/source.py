"""A file's bytes as rows of text."""

import csv
import gzip
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import chardet

from core.errors import RefusalError

csv.field_size_limit(2**20)


@dataclass(frozen=True)
class Limits:
    megabytes: int
    rows: int
    columns: int = 500


class Source:
    def __init__(self, file: IO[bytes], limits: Limits) -> None:
        most = limits.megabytes * 2**20
        data = file.read(most + 1)
        if data.startswith(b"\x1f\x8b") and len(data) <= most:
            try:
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most + 1)
            except (OSError, EOFError, zlib.error) as error:
                raise RefusalError(f"The gzip file is damaged or cut short: {error}.") from error
        if len(data) > most:
            raise RefusalError(f"The file holds more than {limits.megabytes:,} MB. Split it.")
        encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
        if encoding is None:
            raise RefusalError("This is not a text file. Save the sheet as CSV, and use that.")
        self._data = data
        self._encoding = encoding

    def rows(self, separator: str) -> Iterator[tuple[int, list[str]]]:
        """Each row that holds anything, with its number as a spreadsheet would show it."""
        lines: list[str] = []

        def remembered() -> Iterator[str]:
            for line in io.TextIOWrapper(io.BytesIO(self._data), self._encoding, newline=""):
                lines.append(line)
                yield line

        number = 0
        try:
            for row in csv.reader(remembered(), delimiter=separator, skipinitialspace=True):
                if len(lines) > 1:
                    # A stray quote is harmless within a line, but across lines it swallows rows.
                    next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
                lines.clear()
                number += 1
                cells = [cell.strip() for cell in row]
                if any(cells):
                    yield number, cells
        except csv.Error as error:
            raise RefusalError(
                f"Row {number + 1} opens a quote that is not closed properly, "
                "or has a cell of over 1 MB."
            ) from error
        except UnicodeError as error:
            raise RefusalError("The file mixes text encodings. Save it as UTF-8.") from error
