"""Readers for the cells that only catalogs have."""

import html
import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta

import nh3
from django.utils import timezone

from catalog.categories import SEPARATOR
from catalog.importing.formats.vocabulary import spellings
from catalog.models import Offer
from core.tables.cells import CellError, Choice, Text, means_no_value
from core.tables.dates import Day, Moment
from core.tables.numbers import Count

MAX_CATEGORY_DEPTH = 10

_HTML = re.compile(
    r"</?(?:p|br|hr|div|span|[ou]l|li|b|i|u|strong|em|a|h\d|table|img|font|meta|iframe|script|style)"
    r"\b[^<>]*>|&(?:nbsp|amp|quot|bull|[lr][sd]quo|[nm]dash|#\d+);",
    re.I,
)
_HTML_LINE_END = re.compile(r"<br\b[^<>]*>|</(?:p|div|li|tr|h\d)>", re.I)
_HTML_CELL_END = re.compile(r"</t[dh]>", re.I)
# An address may hold commas itself, as in /w_400,h_400/.
_BETWEEN_IMAGES = re.compile(
    r"[|\n]|[,;]\s|[,;\s](?=https?://)|(?:(?<=\.(?:jpg|png|gif))|(?<=\.(?:jpeg|webp)))[,;]", re.I
)
_AT_LEAST = re.compile(r"(?:>=?|≥)\s*(\d+)|(\d+)\s*(?:\+|pcs?\.?|units?|stk?\.?|kpl|шт\.?)", re.I)


class EscapedText(Text):
    """Shop software stores "Salt & Pepper" as HTML."""

    def read(self, cell: str) -> str | None:
        return super().read(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), cell))


class Description(Text):
    """Pages show it as text, so its markup goes."""

    def __init__(self) -> None:
        super().__init__(50_000, multiline=True)

    def read(self, cell: str) -> str | None:
        if ("<" in cell or "&" in cell) and _HTML.search(cell):
            spaced_out = _HTML_CELL_END.sub(" ", _HTML_LINE_END.sub("\n", cell))
            text = html.unescape(nh3.clean(spaced_out, tags=set()))
            cell = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
        return super().read(cell)


class CategoryPath(Text):
    """Of several categories in a cell, the most exact."""

    def __init__(self, between_paths: str = r"\n", between_levels: str = ">|»|›") -> None:
        super().__init__(2000)
        self._between_paths = re.compile(between_paths)
        self._between_levels = re.compile(between_levels)

    def read(self, cell: str) -> str | None:
        paths = [
            self._levels(path) for path in self._between_paths.split(cell.replace("&gt;", ">"))
        ]
        levels = self.best(paths)
        if len(levels) > MAX_CATEGORY_DEPTH:
            raise CellError(f"more than {MAX_CATEGORY_DEPTH} levels deep")
        if any(len(level) > 100 for level in levels):
            raise CellError("a level's name is longer than 100 characters")
        return SEPARATOR.join(levels) or None

    def best(self, paths: Sequence[list[str]]) -> list[str]:
        return max(paths, key=len)

    def _levels(self, path: str) -> list[str]:
        text = (super().read(path) or "").replace("&amp;", "&")
        levels = [
            re.sub(r"\\(?=[,/])", "", each).strip() for each in self._between_levels.split(text)
        ]
        return list(filter(None, levels))


class NamedCategoryPath(CategoryPath):
    """For formats in which a number is a category's id, which means nothing here."""

    def best(self, paths: Sequence[list[str]]) -> list[str]:
        return super().best([[] if "".join(each).isdecimal() else each for each in paths])


class Images(Text):
    def __init__(self) -> None:
        super().__init__(2000)

    def read(self, cell: str) -> list[str] | None:  # type: ignore[override]
        parts = [each.strip() for each in _BETWEEN_IMAGES.split(cell)]
        wanted = [each for each in parts if not means_no_value(each) and each != "no_selection"]
        return list(filter(None, map(super().read, wanted))) or None


class Warranty(Text):
    units = ("months",)


class Manufactured(Day):
    def read(self, cell: str) -> date | None:
        return super().read(f"{cell}-01-01" if re.fullmatch(r"\d{4}", cell) else cell)


class SaleStart(Moment):
    def __init__(self) -> None:
        super().__init__()
        self.latest = timezone.now() + timedelta(days=365_000)

    def observe(self, cell: str, row: int) -> None:
        earlier = self.open_cell
        super().observe(cell, row)
        if self.open_cell != earlier and self._is_long_past(cell):
            self.open_cell = earlier  # it is over, whether the day or the month comes first

    def _is_long_past(self, cell: str) -> bool:
        try:
            moment = self.moment(cell)
        except CellError:
            return False
        return bool(moment and moment.year < timezone.localdate().year)

    def read(self, cell: str) -> datetime | None:
        return None if cell.startswith("0000-00") else self.moment(cell)


class SaleEnd(SaleStart):
    """A day without a time counts whole."""

    def read(self, cell: str) -> datetime | None:
        end = super().read(cell)
        is_whole_day = end and not (end.hour or end.minute or end.second)
        return end + timedelta(days=1) if end and is_whole_day else end


class Flag(Choice):
    def __init__(self, yes: Sequence[str] = (), no: Sequence[str] = ()) -> None:
        super().__init__({True: [*yes, *spellings("yes")], False: [*no, *spellings("no")]})


class Condition(Choice):
    def __init__(self) -> None:
        super().__init__({each: spellings(each) for each in Offer.Condition.values})


class Availability(Choice):
    def __init__(self) -> None:
        super().__init__(
            {
                Offer.Availability.BY_STOCK.value: spellings("in_stock", "yes"),
                Offer.Availability.SOLD_OUT.value: spellings("sold_out", "no"),
                Offer.Availability.BACKORDER.value: spellings("backorder"),
            }
        )


class Status(Choice):
    """Gives the reason why the offer is unlisted, which is empty if it is published."""

    def __init__(self, hidden: Sequence[str] = ()) -> None:
        super().__init__(
            {
                Offer.Unlisted.NO.value: spellings("published", "yes"),
                Offer.Unlisted.DRAFT.value: spellings("draft"),
                Offer.Unlisted.ARCHIVED.value: spellings("archived"),
                Offer.Unlisted.HIDDEN.value: [*spellings("hidden", "no"), *hidden],
                Offer.Unlisted.MISSING.value: ["missing"],
                Offer.Unlisted.PAUSED.value: ["paused"],
            }
        )

    def read(self, cell: str) -> str | None:
        reason: str | None = super().read("draft" if cell.lstrip("'") == "-1" else cell)
        return reason


class Stock(Count):
    """A count, or an availability where the cell has words such as "in stock"."""

    def __init__(self) -> None:
        super().__init__()
        self._words = Availability()

    def read(self, cell: str) -> int | str | None:  # type: ignore[override]
        if at_least := _AT_LEAST.fullmatch(cell):
            cell = at_least[1] or at_least[2]
        if any(map(str.isdigit, cell)) or means_no_value(cell):
            return super().read(cell)
        try:
            return str(self._words.read(cell))
        except CellError:
            raise CellError("not a number") from None
