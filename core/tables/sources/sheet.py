"""What every kind of file comes down to: numbered rows of text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext

from core.errors import RefusalError
from core.sentences import fill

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
            raise RefusalError(
                fill(
                    gettext("The file holds more than %(most)s MB. Split it."), most=self.megabytes
                )
            )

    def check_rows(self, count: int) -> None:
        if count > self.rows:
            raise RefusalError(
                fill(gettext("The file has more than %(most)s rows. Split it."), most=self.rows)
            )

    def check_columns(self, count: int) -> None:
        if count > self.columns:
            raise RefusalError(
                fill(gettext("The file has more than %(most)s columns."), most=self.columns)
            )


@dataclass(frozen=True, eq=False)
class Sheet:
    """One way to read a file: a workbook's sheet, text under one separator, or a feed's items."""

    rows: Callable[[], Rows]
    name: str = ""
    separator: str = ""
    starts_with_header: bool = False
