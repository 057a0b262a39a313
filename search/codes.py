"""Model codes and barcodes, which match however they are punctuated or spaced."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse

_LONGEST = 32
_SHORTEST_NUMBER = 5
_SHORTEST_BARCODE = 8
_BETWEEN_CODES = re.compile(r"[^a-z0-9./_#+:*-]+")
_DIGIT = re.compile(r"\d")
_NOT_IN_A_CODE = re.compile(r"[^a-z\d]+")
# 12.5 mm is not 125 mm, nor 2.5x10 25x10.
_MEASURE = re.compile(r"\d{1,4}(?:\.\d{1,4})?(?: ?x ?\d{1,4}(?:\.\d+)?)*[ -]?[a-z]*\.?")


def as_code(tidy: str) -> str:
    """Its letters and digits, or nothing if it does not look like a code."""
    code = tidy.replace("-", "")
    if not code.isalnum():
        code = _NOT_IN_A_CODE.sub("", code)
    if code.isalpha() or not 1 < len(code) <= _LONGEST or not tidy.isascii():
        return ""
    if code.isdigit() and len(code) >= _SHORTEST_BARCODE:
        return code.lstrip("0")  # one barcode has 12, 13 or 14 digits, by the zeros before it
    if code[0].isdigit() and (len(code) < _SHORTEST_NUMBER or _MEASURE.fullmatch(tidy)):
        return ""
    return code


def codes_in(tidy: str) -> list[str]:
    texts = filterfalse(str.isalpha, tidy.split())
    return [code for text in texts for code in _codes_between_spaces(text)]


def whole_codes(tidy_names: Iterable[str]) -> Iterator[str]:
    """A model or a barcode is one code, even with spaces in it."""
    for name in tidy_names:
        if " " not in name:
            yield from _codes_between_spaces(name)
        elif len(name) <= _LONGEST and _DIGIT.search(name) and (code := as_code(name)):
            yield code


@lru_cache(4000)
def _codes_between_spaces(text: str) -> tuple[str, ...]:
    parts = [text] if text.isalnum() and text.isascii() else _BETWEEN_CODES.split(text)
    return tuple(filter(None, map(as_code, parts)))
