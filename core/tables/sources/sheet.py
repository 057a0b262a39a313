"""What every kind of file comes down to: numbered rows of text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from core.errors import RefusalError

MEGABYTE = 2**20

# Each row that holds anything, with its number as a spreadsheet would show it.
Rows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Limits:
    megabytes: int
    rows: int
    columns: int = 500

    def check_bytes(self, size: int) -> None:
        if size > self.megabytes * MEGABYTE:
            raise RefusalError(f"The file holds more than {self.megabytes:,} MB. Split it.")

    def check_rows(self, count: int) -> None:
        if count > self.rows:
            raise RefusalError(f"The file has more than {self.rows:,} rows. Split it.")

    def check_columns(self, count: int) -> None:
        if count > self.columns:
            raise RefusalError(f"The file has more than {self.columns} columns.")


@dataclass(frozen=True, eq=False)
class Sheet:
    """One way to read a file: a workbook's sheet, text under one separator, or a feed's items."""

    rows: Callable[[], Rows]
    name: str = ""
    separator: str = ""
    starts_with_header: bool = False
