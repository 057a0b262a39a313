"""Dates and times as people write them. Day or month first is decided for a whole column."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta

from dateutil import parser
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from core.errors import RefusalError
from core.sentences import fill
from core.tables.cells import CellError, Reader, means_no_value

_DAY_AND_MONTH = re.compile(r"(?<![\d./:-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?\d{2,4}(?!\d)")
_UNIX_TIME = re.compile(r"(\d{9,10})(\.\d+)?|(\d{12,13})")
_SPREADSHEET_DAYS = re.compile(r"\d{5}([.,]\d+)?")
_SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
_NO_YEAR = datetime.fromisoformat("0004-01-01")


def _zone_offset(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise CellError(
            gettext_noop("the time zone %(zone)s is ambiguous; write an offset such as +01:00"),
            zone=name,
        )
    return offset


class Moment(Reader):
    """A past time. One without a zone is in the store's."""

    observes = True

    def __init__(self) -> None:
        self.day_first: set[bool] = set()
        self.open_cell: tuple[int, str] | None = None
        self.zone = timezone.get_default_timezone()
        self.units = ("YYYY-MM-DD", str(self.zone))
        # Time windows end at the newest data, so one mistyped year would spoil every model.
        self.latest = timezone.now() + timedelta(days=2)

    def observe(self, cell: str, row: int) -> None:
        if cell[4:5] != "-" or not cell[:4].isdigit():
            self._observe_order(cell, row)

    def _observe_order(self, cell: str, row: int) -> None:
        if parts := _DAY_AND_MONTH.search(cell):
            first, second = int(parts[1]), int(parts[3])
            if max(first, second) > 12:
                if min(first, second) <= 12:
                    self.day_first.add(first > 12)
            elif first != second:
                self.open_cell = self.open_cell or (row, cell)

    def settle(self, heading: str, others: Sequence[Reader]) -> None:
        if not self.day_first:  # a file writes all its dates one way
            self.day_first = {way for e in others if isinstance(e, Moment) for way in e.day_first}
        if not self.open_cell or len(self.day_first) == 1:
            return
        row, cell = self.open_cell
        parts = _DAY_AND_MONTH.search(cell)
        if not self.day_first and parts and parts[2] == ".":
            self.day_first = {True}  # nobody writes the month first with dots
            return
        raise RefusalError(
            fill(
                gettext(
                    "Row %(row)s, %(heading)s %(cell)s is ambiguous: the day or the month "
                    "could come first. Write the dates as YYYY-MM-DD."
                ),
                row=str(row),
                heading=heading,
                cell=repr(cell),
            )
        )

    def moment(self, cell: str) -> datetime | None:
        if means_no_value(cell):
            return None
        try:
            moment = self._parse(cell.lstrip("'"))
        except CellError:
            raise
        except (ValueError, OverflowError):
            raise CellError(gettext_noop("not a date; write it as YYYY-MM-DD")) from None
        if moment.year < 1900:
            raise CellError(gettext_noop("not a full date; write it as YYYY-MM-DD"))
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=self.zone)
        if moment > self.latest:
            raise CellError(gettext_noop("in the future"))
        return moment

    def _parse(self, cell: str) -> datetime:
        if len(cell) > 60:
            raise ValueError
        if unix := _UNIX_TIME.fullmatch(cell):
            return datetime.fromtimestamp(float(cell) / (1000 if unix[3] else 1), UTC)
        if _SPREADSHEET_DAYS.fullmatch(cell):
            seconds = round(float(cell.replace(",", ".")) * 86_400)
            return _SPREADSHEET_EPOCH + timedelta(seconds=seconds)
        if cell.isdecimal() and len(cell) < 8:  # 2024, or 240325 in any order
            raise ValueError
        try:
            return datetime.fromisoformat(cell)
        except ValueError:
            day_first = self.day_first == {True} and bool(_DAY_AND_MONTH.search(cell))
            return parser.parse(cell, default=_NO_YEAR, dayfirst=day_first, tzinfos=_zone_offset)

    def read(self, cell: str) -> date | None:
        return self.moment(cell)


class Day(Moment):
    def read(self, cell: str) -> date | None:
        moment = self.moment(cell)
        return moment.date() if moment else None
