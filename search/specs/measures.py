"""Text as tokens in which each measure has one spelling: "1024gb" and "1 TB" give the same."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from catalog.attributes import plain_option, unit_symbol, usual_measure
from search.words import words

Tokens = tuple[str, ...]

_UNIT = "§"  # marks a unit's token, so that 2 m is no size M
_NUMBER = re.compile(r"[0-9]{1,12}(\.[0-9]{1,6})?")
_FINAL_X = re.compile(r"(?<=\d)[xX]\b(?!\s*\d)")  # as in 5600X, which is no 5600 times anything
_ORDINALS = ("st", "nd", "rd", "th")
# Each unit as so many of its family's smallest.
_FAMILIES: dict[str, tuple[str, float]] = {
    symbol: (family[0][0], factor)
    for family in (
        (("KB", 1), ("MB", 1e3), ("GB", 1e6), ("TB", 1e9)),
        (("mg", 1), ("g", 1e3), ("kg", 1e6), ("oz", 28_349.5), ("lb", 453_592)),
        (("ml", 1), ("L", 1e3), ("fl oz", 29.5735)),
        (("mm", 1), ("cm", 10), ("m", 1e3), ("inch", 25.4), ("ft", 304.8)),
        (("Hz", 1), ("kHz", 1e3), ("MHz", 1e6), ("GHz", 1e9)),
        (("W", 1), ("kW", 1e3)),
    )
    for symbol, factor in family
}
# What a shop that leaves out the unit may write for one of these.
_UNSTATED_FACTORS = {"TB": (1000, 1024), "GB": (1000, 1024), "kg": (1000,), "L": (1000,)}


class Measure(NamedTuple):
    amount: float
    unit: str  # empty for a bare number

    def __str__(self) -> str:
        return f"{self.amount:.12g} {self.unit}".strip()

    @property
    def family(self) -> str:
        return _FAMILIES.get(self.unit, (self.unit, 1))[0]

    @property
    def size(self) -> float:
        """Comparable within a family."""
        return self.amount * _FAMILIES.get(self.unit, ("", 1))[1]

    def bare_spellings(self) -> list[str]:
        factors = (1, *_UNSTATED_FACTORS.get(self.unit, ()))
        return [f"{self.amount * factor:.12g}" for factor in factors]


@lru_cache(maxsize=4096)
def tokens(text: str, language: str) -> Tokens:
    found: list[str] = []
    for word in words(_FINAL_X.sub("xx", text), language):
        after_number = bool(found) and is_amount(found[-1])
        if after_number and (symbol := unit_symbol(word)):
            found[-1], symbol = usual_measure(Decimal(found[-1]), symbol)
            found.append(_UNIT + symbol)
        elif is_amount(word):
            found.append(f"{Decimal(word).normalize():f}")
        elif not (after_number and word in _ORDINALS):
            found.append(word)
    return tuple(found)


def is_amount(token: str) -> bool:
    return bool(_NUMBER.fullmatch(token))


def is_unit(token: str) -> bool:
    return token.startswith(_UNIT)


def leading_measure(phrase: Sequence[str]) -> Measure | None:
    if not phrase or not is_amount(phrase[0]):
        return None
    has_unit = len(phrase) > 1 and is_unit(phrase[1])
    if not has_unit and any(map(is_amount, phrase[1:])):  # 1920 x 1080 is no one amount
        return None
    return Measure(float(phrase[0]), phrase[1].removeprefix(_UNIT) if has_unit else "")


def sole_measure(phrase: Sequence[str]) -> Measure | None:
    measure = leading_measure(phrase)
    return measure if measure and len(phrase) == 1 + bool(measure.unit) else None


def plain_word(token: str) -> str:
    """Grey and gray, or medium and M, are one value."""
    return plain_option("", token)[1] if token.isalpha() else token
