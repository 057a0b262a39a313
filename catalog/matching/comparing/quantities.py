"""Reads the numbers in a text: measures, pack counts and the rest."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from catalog.matching.comparing.vocabulary import COUNT_WORDS, PACK_OF, PACK_WORDS, UNITS


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_FRACTION = r"(?:\d{1,3}[- ])?\d{1,2}/(?:16|32|64|[2348])(?!\d)"
_NUMBER = (
    rf"{_FRACTION}|[1-9]\d?(?:,\d{{3}})+(?!\d)|\d{{1,12}}(?:[.,]\d{{1,6}})?|(?<!\w)\.\d{{1,6}}"
)
_QUANTITY = re.compile(
    rf"({_NUMBER})(?:[ -]?(?:fl(?:uid)?\.? ?)?([^\W\d_]+\b|[^\W\d_]+(?=x\d)|\"|''|'))?"
)
_MARKS = {'"': "in", "''": "in", "'": "ft"}
_PACK = re.compile(
    rf"\b(?:{_any_of(PACK_OF)}) (?:of|de|da|di|van) (\d{{1,4}})\b"
    rf"|(?<![\d.,])(\d{{1,4}})(?:er)?[ /-]?(?:{_any_of(PACK_WORDS)})\b"
    r"|\b(\d{1,2})er set\b"
    r"|(?<![\w.,/])(\d{1,2}) ?x ?(?=[\d.,]+ ?(?:[mcd]?l|k?g|oz|fl|[gt]b)\b)"
    r"|(?:^|(?<=[^\d\s.\"'] ))x(\d{1,2})$|^(\d{1,2}) ?x (?!\d)"
)
_PACK_HINT = re.compile(f"x|{_any_of(PACK_OF | PACK_WORDS)}")  # saves the slow search
_PACK_IN_WORDS = re.compile(r"\b(twin|two|double|dual|duo|doppel|triple|three|four|six)[ -]*pack\b")
_WORD_COUNTS = {"triple": 3, "three": 3, "four": 4, "six": 6}
_SIDE = rf"({_NUMBER}) ?(?:in\b\.?|ft\b\.?|[cm]m|\"|')?(?: [wdhl]\b)?"
_SIDES = re.compile(rf"{_SIDE} ?x ?{_SIDE}(?: ?x ?{_SIDE})?")
_UNIT_NAMES = _any_of({*UNITS, *PACK_WORDS, *COUNT_WORDS})
# A chunk such as "8GB/256GB", "6x330ml" or "24-port" holds quantities, and is no model code.
QUANTITIES = re.compile(
    rf"(?!x|\d{{5}}\w$)(?:[^\W\d]{{5,}}[-/])?(?:x?[\d.,/-]*\d-?(?:{_UNIT_NAMES}"
    r"|[^\W\d]*[aeiouy][^\W\d]{2,}|way|pin|bit|day|x|hz|rpm|[kmg]bps|dpi|ppm|th|nd|rd|er)[/-]?){1,4}"
    r"(?:[^\W\d]{4,})?|[\d.,]+(?:x[\d.,]+)+[^\W\d]{0,4}|\d+[.,]\d+|(?:\d{1,2}-)?\d{1,2}/\d{1,2}"
)


class Measure(NamedTuple):
    kind: str
    amount: float  # in the kind's base unit
    number: float  # as written
    is_marked: bool = False  # by an apostrophe, which people write for feet and for inches

    def equals(self, other: "Measure") -> bool:
        """A converted figure is rounded: 1.7 oz is 50 ml, and 1 TB is 1,024 GB."""
        if (self.is_marked or other.is_marked) and self.number == other.number:
            return self.kind == other.kind
        is_converted = abs(self.amount * other.number - other.amount * self.number) > 1e-6
        is_rounded = is_converted or self.kind == "resolution"  # 16.2 MP are sold as 16
        slack = 0.035 if is_rounded else 1e-6
        return self.kind == other.kind and abs(self.amount - other.amount) <= slack * self.amount


class Quantities(NamedTuple):
    numbers: frozenset[float]  # all of them, as written
    measures: frozenset[Measure]
    pack: int  # how many are sold together
    sides: tuple[float, ...]  # of "24 x 36"
    rest: str  # the text without them


def read_quantities(folded: str) -> Quantities:
    numbers, measures = set(), set()

    def take(found: re.Match[str]) -> str:
        number, word = _value(found[1]), found[2] or ""
        numbers.add(number)
        is_all_in_one = word == "in" and folded[found.end() :].lstrip(" -")[:1] == "1"
        if (unit := UNITS.get(_MARKS.get(word, word))) and not is_all_in_one:
            measures.add(Measure(unit[0], number * unit[1], number, word == "'"))
        elif word in COUNT_WORDS or word in PACK_WORDS:
            measures.add(Measure("count", number, number))
        else:
            return f" {word} "
        return " "

    rest = _QUANTITY.sub(take, folded)
    packs = _PACK.findall(folded) if numbers and _PACK_HINT.search(folded) else []
    counts = [int(next(filter(None, found))) for found in packs]
    if "pack" in rest:
        counts += [_WORD_COUNTS.get(word, 2) for word in _PACK_IN_WORDS.findall(rest)]
        rest = _PACK_IN_WORDS.sub(" ", rest)
    measures.update(Measure("count", count, count) for count in counts)
    numbers.update(counts)
    if 1 in counts:  # "pack of 1" says nothing
        measures.discard(Measure("count", 1, 1))
        if all(measure.number != 1 for measure in measures):
            numbers.discard(1)
    found = _SIDES.search(folded) if len(numbers) and "x" in folded else None
    sides = tuple(_value(side) for side in found.groups() if side) if found else ()
    return Quantities(frozenset(numbers), frozenset(measures), max(counts, default=1), sides, rest)


def _value(written: str) -> float:
    if "/" in written:
        *whole, above, below = re.split("[-/ ]", written)
        return sum(map(int, whole)) + int(above) / int(below)
    is_grouped = re.fullmatch(r"[1-9]\d?(?:,\d{3})+", written)
    return float(written.replace(",", "" if is_grouped else "."))
