"""Readers that turn one column's cells into values."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext, gettext_noop

from core.sentences import fill
from core.tables.writing import FORMULA

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")
_PUNCTUATION = re.compile(r"[\W_]+")
# A code that a program took for a number: 1001.0, or 4,006,381,333,931.
_FORMATTED = re.compile(r"[1-9]\d{2,}\.0|\d{1,3}([,. ])\d{3}(?:\1\d{3}){2,}")
_WHOLE_NUMBER = re.compile(r"'*(-?\d{1,9})(?:[.,]0*)?(?:[eE]\+?0+)?")
_NO_VALUE = frozenset({"-", "–", "—", "n/a", "#n/a", "na", "nan", "none", "null", "\\n"})


class CellError(ValueError):
    """The reason why a cell, and so its row, cannot be used.

    It takes a message id, translated only if it is read: many are caught, even for good rows.
    """

    def __init__(self, reason: str, **values: object) -> None:
        super().__init__(reason)
        self._values = values

    def __str__(self) -> str:
        reason = gettext(self.args[0])
        return fill(reason, **self._values) if self._values else reason


class ExactNumber(str):
    """A workbook's numeric cell. Its point is a decimal mark, whatever the text around it uses."""


def means_no_value(cell: str) -> bool:
    return cell.lower() in _NO_VALUE


def plain_name(text: str) -> str:
    """A name without its letter case, spacing and punctuation."""
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", text).casefold())


def spaced(text: str) -> str:
    """Lower-case words: `AvgCost` and `avg_cost` both give "avg cost"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))).casefold()


class Reader:
    """Reads the cells of one column of one file. `read` gives None for "no value"."""

    # Whether the whole column must be observed before any of its cells can be read.
    observes = False
    # What a heading may add to the column's name without changing its meaning: "Stock (pcs)".
    units: Collection[str] = ()

    def observe(self, cell: str, row: int) -> None:
        """Take note of how the column is written."""

    def settle(self, heading: str, others: Sequence["Reader"]) -> None:
        """Decide how the column is written, or refuse the file."""

    def sure_heading(self, heading: str) -> str:
        """One under which a few of its cells mean what they do in the whole column."""
        return heading

    def read(self, cell: str) -> Any:
        raise NotImplementedError


class Text(Reader):
    def __init__(self, max_length: int, *, multiline: bool = False) -> None:
        self.max_length = max_length
        self.multiline = multiline

    def read(self, cell: str) -> str | None:
        if cell.startswith("'") and FORMULA.match(cell):
            cell = cell[1:]
        text = unicodedata.normalize("NFC", cell if cell.isprintable() else _CONTROL.sub("", cell))
        text = "\n".join(text.strip().splitlines()) if self.multiline else " ".join(text.split())
        if len(text) > self.max_length:
            raise CellError(gettext_noop("longer than %(most)s characters"), most=self.max_length)
        return text or None


class Code(Text):
    """A SKU, barcode or id: text, less what spreadsheets add to keep its leading zeros."""

    def read(self, cell: str) -> str | None:
        if cell.startswith('="') and cell.endswith('"'):
            cell = cell[2:-1]
        code = super().read(cell.lstrip("'"))
        if code and not code.isdecimal() and code[0].isdecimal() and _FORMATTED.fullmatch(code):
            return _PUNCTUATION.sub("", code.removesuffix(".0"))
        return code


class Choice(Reader):
    def __init__(self, spellings: Mapping[Any, Sequence[str]]) -> None:
        """`spellings` lists the accepted words of each value, the usual one first."""
        self.values = {
            _choice_key(word): value for value, words in spellings.items() for word in words
        }
        self.usual = ", ".join(words[0] for words in spellings.values())

    def read(self, cell: str) -> Any:
        if (name := _choice_key(cell)) in self.values:
            return self.values[name]
        if means_no_value(cell):
            return None
        raise CellError(gettext_noop("not one of %(words)s"), words=self.usual)


def _choice_key(text: str) -> str:
    """1.0 is 1, but -1 and 0.1 are not."""
    if number := _WHOLE_NUMBER.fullmatch(text):
        return str(int(number[1]))
    return (
        text if text[:1] in "-0123456789" and not any(map(str.isalpha, text)) else plain_name(text)
    )
