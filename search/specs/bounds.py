"""Limits in a query: "under 500", "between $20 and $50", "at least 16 GB"."""

import re
import unicodedata
from collections.abc import Iterable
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
    r"(\D{0,4}?) ?(\d{1,3}(?:[,. ]\d{3}){1,3}|\d{1,12})(?:[.,](\d\d?))?(k)? ?(\D*)"
)


@dataclass(frozen=True)
class Limit:
    is_upper: bool
    is_certain: bool
    rest: str


@dataclass(frozen=True)
class PriceRange:
    low: Decimal | None
    high: Decimal | None
    is_certain: bool = True


def read_limit(text: str) -> Limit | None:
    if parts := _LIMIT.fullmatch(text.casefold()):
        return Limit(parts[1] in _AT_MOST, parts[1] not in _PERHAPS, parts[2])
    return None


def read_price_range(text: str, currency: str) -> PriceRange | None:
    """If that is all the text says. Two numbers alone are no prices: they may be 3-6 months."""
    if (limit := read_limit(text)) and (price := _price(limit.rest, currency)):
        amount, is_money = price
        low, high = (None, amount) if limit.is_upper else (amount, None)
        return PriceRange(low, high, limit.is_certain or is_money)
    if parts := _RANGE.fullmatch(text.casefold()):
        first, second = _price(parts[2], currency), _price(parts[3], currency)
        if first and second and (parts[1] or first[1] or second[1]):
            return PriceRange(min(first[0], second[0]), max(first[0], second[0]))
    return None


def _price(text: str, currency: str) -> tuple[Decimal, bool] | None:
    """The amount, and whether it is marked as money."""
    if not (parts := _AMOUNT.fullmatch(text)):
        return None
    before, whole, fraction, thousands, after = parts.groups("")
    marks = [mark for mark in (before.strip(" ."), after.strip(" .")) if mark]
    if not all(_is_money(mark, currency) for mark in marks):
        return None
    amount = Decimal(f"{re.sub('[,. ]', '', whole)}.{fraction or 0}") * (1000 if thousands else 1)
    return amount, bool(marks)


def _is_money(mark: str, currency: str) -> bool:
    is_sign = len(mark) == 1 and unicodedata.category(mark) == "Sc"
    return is_sign or mark in wording.MONEY or mark == currency.casefold()
