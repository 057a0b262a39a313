"""Numbers and money as people write them. The decimal mark is decided for a whole column."""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_currency_name, get_currency_symbol, is_currency
from django.utils.translation import gettext, gettext_noop

from core.errors import RefusalError
from core.money import Currency
from core.sentences import fill
from core.tables.cells import CellError, ExactNumber, Reader, means_no_value

LARGEST = 10**12

_AMOUNT = re.compile(
    r"(?P<sign>[-−+]?)\s*(?P<before>[^\d.,\-−]*(?:(?<=[^\W\d])\.)?)\s*(?P<late_sign>[-−]?)"
    r"(?P<digits>[\d.,][\d.,'’\s]*?)(?P<exponent>[eE][-+]?\d{1,2})?(?:[.,][-–])?"
    r"\s*(?P<after>[^\d.,\s][^\d]*)?"
)
_USUAL = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,2})?")
_THOUSANDS_OR_FRACTION = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WELL_FORMED = {
    mark: re.compile(rf"(\d*|\d{{1,3}}([{other}'’\s]\d{{2,3}})*[{other}'’\s]\d{{3}})(\{mark}\d*)?")
    for mark, other in (".,", ",.")
}
_BOOKKEEPERS_NEGATIVE = re.compile(r"\((.+)\)|(.*\d)-")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_OTHER_MARK = {".": ",", ",": "."}


@lru_cache(maxsize=4096)
def _split(cell: str) -> re.Match[str] | None:
    if len(cell) > 60:
        return None
    cell = cell.lstrip("'").translate(_FULL_WIDTH)
    if negative := _BOOKKEEPERS_NEGATIVE.fullmatch(cell):
        cell = f"-{negative[1] or negative[2]}"
    return _AMOUNT.fullmatch(cell)


def _shown_mark(digits: str) -> str | None:
    """The decimal mark that these digits prove: "" if they need none, None if it is open."""
    marks = [character for character in digits if character in ".,"]
    if not marks:
        return ""
    if _THOUSANDS_OR_FRACTION.fullmatch(digits):
        return None
    return _OTHER_MARK[marks[-1]] if marks.count(marks[-1]) > 1 else marks[-1]


class Number(Reader):
    observes = True

    def __init__(self) -> None:
        self.marks: set[str] = set()
        self.open_cell: tuple[int, str] | None = None
        self.mark = "."

    def observe(self, cell: str, row: int) -> None:
        if cell.isdecimal() or isinstance(cell, ExactNumber):
            return
        if _USUAL.fullmatch(cell):
            self.marks.add(".")
        elif parts := _split(cell):
            mark = _shown_mark(parts["digits"])
            if mark is None:
                self.open_cell = self.open_cell or (row, cell)
            elif mark and _WELL_FORMED[mark].fullmatch(parts["digits"]):
                self.marks.add(mark)

    def settle(self, heading: str, others: Sequence[Reader]) -> None:
        if not self.open_cell:
            return
        row, cell = self.open_cell
        written = "," if "," in cell else "."
        elsewhere = {mark for each in others if isinstance(each, Number) for mark in each.marks}
        marks = self.marks or elsewhere or self.natural_marks(written)
        if len(marks) != 1:
            raise RefusalError(
                fill(
                    gettext(
                        "Row %(row)s, %(heading)s %(cell)s is ambiguous: the %(mark)s could mark "
                        "decimals or thousands. Write the column with two decimals and no "
                        "thousands separator."
                    ),
                    row=str(row),
                    heading=heading,
                    cell=repr(cell),
                    mark=repr(written),
                )
            )
        (self.mark,) = marks

    def natural_marks(self, written: str) -> set[str]:
        """The decimal mark that this kind of number implies when it is written as 1.234."""
        return set()

    def check_unit(self, unit: str) -> None:
        raise CellError(gettext_noop("not a number"))

    def number(self, cell: str) -> Decimal | None:
        if _USUAL.fullmatch(cell) or (isinstance(cell, ExactNumber) and len(cell) < 13):
            return Decimal(cell)
        if means_no_value(cell):
            return None
        if not (parts := _split(cell)):
            raise CellError(gettext_noop("not a number"))
        for unit in (parts["before"], parts["after"]):
            if unit and unit.strip():
                self.check_unit(unit.strip())
        mark = _shown_mark(parts["digits"]) or self.mark
        digits = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(mark, ".")
        if digits in ("", ".") or not _WELL_FORMED[mark].fullmatch(parts["digits"]):
            raise CellError(gettext_noop("not a number"))
        value = Decimal(digits + (parts["exponent"] or ""))
        if value >= LARGEST:
            raise CellError(gettext_noop("too large"))
        return -value if parts["sign"] in ("-", "−") or parts["late_sign"] else value

    def read(self, cell: str) -> float | None:
        value = self.number(cell)
        return None if value is None else float(value)


class Count(Number):
    units = ("pcs", "units")

    def natural_marks(self, written: str) -> set[str]:
        # 5.000 is as likely five units from a stock system as five thousand.
        assert self.open_cell
        return set() if self.open_cell[1].endswith(".000") else {_OTHER_MARK[written]}

    def read(self, cell: str) -> int | None:
        value = self.number(cell)
        if value is None:
            return None
        if value != int(value):
            raise CellError(gettext_noop("not a whole number"))
        if abs(value) >= 2**31:
            raise CellError(gettext_noop("too large"))
        return int(value)


class Money(Number):
    """An amount in minor units, rounded half up. Another currency is never taken at face value."""

    def __init__(self, currency: Currency) -> None:
        super().__init__()
        self.currency = currency
        self.units = (*_spellings(currency.code), "each", "incl tax", "incl vat", "inc vat")

    def natural_marks(self, written: str) -> set[str]:
        if self.currency.decimals == 0:
            return {_OTHER_MARK[written]}
        return {"."} if self.currency.decimals == 3 and written == "." else set()

    def check_unit(self, unit: str) -> None:
        if not is_written_for(self.currency, unit):
            if _names_a_currency(unit):
                raise CellError(
                    gettext_noop("in %(unit)s, but this store sells in %(currency)s"),
                    unit=unit,
                    currency=self.currency.code,
                )
            raise CellError(
                gettext_noop("not an amount in %(currency)s"), currency=self.currency.code
            )

    def read(self, cell: str) -> int | None:
        value = self.number(cell)
        if value is None:
            return None
        if value < 0:
            raise CellError(gettext_noop("cannot be negative"))
        return self.currency.to_minor(value)


class SameCurrency(Reader):
    """A currency column, which can only confirm the store's own."""

    def __init__(self, currency: Currency) -> None:
        self.currency = currency

    def read(self, cell: str) -> None:
        if not is_written_for(self.currency, cell):
            raise CellError(
                gettext_noop("this store sells in %(currency)s"), currency=self.currency.code
            )


def is_written_for(currency: Currency, unit: str) -> bool:
    return unit.rstrip(".").casefold() in _spellings(currency.code)


@lru_cache
def _spellings(code: str) -> frozenset[str]:
    """USD is written USD, $ or US$; SEK is also kr, as in its own country."""
    locales = [Locale("en"), Locale("en", "001")]
    with suppress(UnknownLocaleError, ValueError):  # EUR and XOF name no country
        locales.append(Locale.parse(f"und_{code[:2]}"))
    symbols = {get_currency_symbol(code, locale) for locale in locales}
    names = {code, get_currency_name(code, locale="en"), *symbols}
    return frozenset(name.rstrip(".").casefold() for name in names)


def _names_a_currency(unit: str) -> bool:
    return is_currency(unit) or unit in Locale("en").currency_symbols.values()
