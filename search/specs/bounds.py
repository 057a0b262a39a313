"""Limits in a query: "under 500", "between $20 and $50", "at least 16 GB"."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal

from search.specs import wording


def _any_of(phrases: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))


_AT_MOST = wording.AT_MOST | wording.PERHAPS_AT_MOST
_PERHAPS = wording.PERHAPS_AT_MOST | wording.PERHAPS_AT_LEAST
_LIMIT = re.compile(rf"({_any_of(_AT_MOST | _PERHAPS | wording.AT_LEAST)})\s*(\S.*)")
_RANGE = re.compile(
    rf"(?:({_any_of(wording.BETWEEN)}) )?(.*?\d\S*?) ?(?:{_any_of(wording.AND)}) ?(\D{{0,4}}\d.*)"
)
_AMOUNT = re.compile(
    r"""(\D{0,4}?)\ ?
    ((?!0)\d{1,3}(?:[,.\ ]\d{3}){1,3}|\d{1,12})(?:[.,](\d{1,3}))?
    """
    rf"(?:\ ?({_any_of(wording.MULTIPLES)})\b)?\ ?(\D*)",
    re.VERBOSE,
)
_ARABIC_MARKS = str.maketrans("٬٫", ",.")


@dataclass(frozen=True)
class Money:
    """How the store's own is written."""

    decimals: int
    is_its_name: Callable[[str], bool]


@dataclass(frozen=True)
class Limit:
    words: str
    rest: str

    @property
    def is_upper(self) -> bool:
        return self.words in _AT_MOST

    @property
    def is_doubtful(self) -> bool:
        return self.words in _PERHAPS


@dataclass(frozen=True)
class PriceRange:
    low: Decimal | None
    high: Decimal | None
    is_marked: bool  # as money


def read_limit(text: str) -> Limit | None:
    parts = _LIMIT.fullmatch(text.casefold())
    return Limit(*parts.groups()) if parts else None


def read_price_range(text: str, money: Money) -> PriceRange | None:
    """If that is all the text says. Two numbers alone are no prices: they may be 3-6 months."""
    text = text.translate(_ARABIC_MARKS)
    if (limit := read_limit(text)) and (price := _price(limit.rest, money)):
        amount, is_marked = price
        low, high = (None, amount) if limit.is_upper else (amount, None)
        return PriceRange(low, high, is_marked)
    if parts := _RANGE.fullmatch(text.casefold()):
        first, second = _price(parts[2], money), _price(parts[3], money)
        if first and second and ((is_marked := first[1] or second[1]) or parts[1]):
            return PriceRange(min(first[0], second[0]), max(first[0], second[0]), is_marked)
    return None


def _price(text: str, money: Money) -> tuple[Decimal, bool] | None:
    """The amount, and whether it is marked as money."""
    if (word := text.removeprefix("a ")) in wording.MULTIPLES:
        text = f"1 {word}"
    if not (parts := _AMOUNT.fullmatch(text)):
        return None
    before, whole, fraction, multiple, after = parts.groups("")
    marks = [mark for mark in (before.strip(" ."), after.strip(" .")) if mark]
    if not all(mark in wording.MONEY or money.is_its_name(mark) for mark in marks):
        return None
    if money.decimals == 3 and not fraction and whole.count(".") == 1:  # 1.250 dinars
        whole, fraction = whole.split(".")
    amount = Decimal(f"{re.sub('[,. ]', '', whole)}.{fraction or 0}")
    return amount * wording.MULTIPLES.get(multiple, 1), bool(marks)
