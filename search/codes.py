"""Model codes and barcodes, which match however they are punctuated or spaced."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, filterfalse

from search.units import UNITS

# More letters are often a name: RTX4060, SPF100.
LONGEST_FRAGMENT = 2
_LONGEST = 32
_SHORTEST_NUMBER = 5
_SHORTEST_BARCODE = 8
_SHORTEST_DISTINCTIVE = 5
_SHORTEST_SKU = 4
_MOST_SKU_PARTS = 4
_A_WORD = re.compile("[a-z]{5}")
_LETTERED_CODE = re.compile(r"[a-z](?:[a-z.-]*\d){3}")
_SKU_PART = re.compile(r"[^\W_]+")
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


def is_distinctive(code: str) -> bool:
    """Neither "A4" nor "iPhone13" is more exact than its words."""
    return len(code) >= _SHORTEST_DISTINCTIVE and not _A_WORD.match(code)


def fragments(tidy: str, raw_words: Sequence[str]) -> list[int]:
    """Which words of a text without spaces mean nothing apart from it. A unit does."""
    if not _LETTERED_CODE.match(tidy):
        return []
    return [
        at
        for at, word in enumerate(raw_words)
        if len(word) <= LONGEST_FRAGMENT
        and word.isalpha()
        and not (at and word in UNITS and raw_words[at - 1].isdigit())
    ]


def sku_keys(folded: str) -> list[str]:
    """What finds it: its starts, as the MH01 of MH01-XS-Black, and last the whole. Nothing, if it
    is only a small number or plain words."""
    parts = _SKU_PART.findall(folded)
    whole = "".join(parts)
    is_words = whole.isalpha() and (len(parts) < 2 or " " in folded)
    if is_words or not _SHORTEST_SKU <= len(whole) <= 2 * _LONGEST:
        return []
    starts = accumulate(parts[: min(len(parts) - 1, _MOST_SKU_PARTS)])
    kept = [each for each in starts if len(each) >= _SHORTEST_SKU and not each.isalpha()]
    # The mark keeps them apart from words and codes.
    return [f"#{each}" for each in (*kept, whole)]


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
