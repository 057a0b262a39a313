"""Text as index terms. Products and queries go through the same functions."""

import re
import string
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

import numpy as np

from core.arrays import Ints
from search.folding import UNSPACED, folded
from search.languages import Language, language_of
from search.units import UNITS

TIMES = "x"  # as in 2 x 4
# The words that mean something else after a number.
AFTER_NUMBERS = frozenset({TIMES, *UNITS})

# A pattern that does not start with a literal is tried at every character, which is slow. So each
# starts with one, or looks only at the few characters before one that does.
_AFTER_A_FIGURE = r"(?<=\d.)(?<![a-wyz]\d.)(?<![a-wyz]\d\d.)"  # not the comma of "i5,8GB"
_THOUSANDS = {
    mark: re.compile(rf"[{mark}]{_AFTER_A_FIGURE}(?<!\b0.)(?=\d{{3}}(?!\d))") for mark in (",", ".")
}
_DECIMAL_COMMA = re.compile(rf",{_AFTER_A_FIGURE}(?<!,\d,)(?<!,\d\d,)(?=\d{{1,3}}(?!\d|,\d))")
_DENOMINATOR = re.compile(r"/(?<=[13579]/)(2|4|8|16|32|64)(?![\d/])")
_BEFORE_THE_SLASH = re.compile(r"(?<![\d./])(?:(\d{1,3})[ -]+)?(\d\d?)$")
_INCHES = re.compile(r'"(?:(?<=\d")|(?<=\d "))')
_FEET = re.compile(r"'(?<=\d')(?!s)")
_TIMES_A_NUMBER = re.compile(r"x(?<=[ .]x)(?= ?\d)")
_MEASURE_AT_END = re.compile(r"\d[ -]*([a-z]+)[. ]*(?:[dhlw] )?$")  # also "30 in. W"
_ELIDED = re.compile(r"\b(?:[ld]|dell|all)'")
_LETTER = rf"[^\x00-`{{-\x7f{UNSPACED}]"
RAW_WORD = re.compile(rf"{_LETTER}+|\d+(?:\.\d+)?|(?<![a-z\d.\x80-\U0010ffff])\.\d+|[{UNSPACED}]")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_PUNCTUATION = bytes(set(string.punctuation.encode()) - set(b".-"))  # which join numbers and codes
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))


def words(text: str, language: str = "en") -> list[str]:
    """Folded words and numbers, without stop words, with units and numbers spelled one way."""
    rules = language_of(language)
    return list(filter(None, meanings(raw_words(tidied(text, rules)), rules)))


def terms(words: Sequence[str], language: str = "en") -> Ints:
    """64-bit hashes of their stems. An index of these opens without loading a dictionary."""
    return hashed(language_of(language).stems(words))


def hashed(texts: Iterable[str]) -> Ints:
    hashes = [blake2b(each.encode(), digest_size=8).digest() for each in texts]
    return np.frombuffer(b"".join(hashes), "<u8")


def paired(firsts: Ints, seconds: Ints) -> Ints:
    """The terms for one term directly followed by another."""
    return firsts * np.uint64(0x9E3779B97F4A7C15) + seconds


def as_fragments(terms: Ints) -> Ints:
    """The terms for the same letters where they are only a piece of a code: the HP of HP-8368G."""
    return ~terms


def is_number(word: str) -> bool:
    return word[-1:].isdigit()


def is_unspaced(word: str) -> bool:
    return _IS_UNSPACED.match(word) is not None


def tidied(text: str, language: Language) -> str:
    """Folded, with numbers as plain decimals, and the marks for inches and feet as words."""
    text = folded(text)
    if (thousands := "." if language.has_decimal_comma else ",") in text:
        text = _THOUSANDS[thousands].sub("", text)
    if "," in text:
        text = _DECIMAL_COMMA.sub(".", text)
    if "/" in text:
        text = _without_fractions(text)
    if "'" in text:
        text = _ELIDED.sub(" ", text) if language.elides else text
        text = _FEET.sub(" ft ", text.replace("''", '"')).replace("'", "")
    if '"' in text:
        text = _INCHES.sub(" inch ", text)
    return _TIMES_A_NUMBER.sub(_unless_after_measure, text) if "x" in text else text


def pieces(tidy: str) -> list[bytes]:
    """In UTF-8, cut between words. A piece may hold several words, or none."""
    return tidy.encode().translate(_PUNCTUATION_TO_SPACES).split()


def raw_words(tidy: str) -> list[str]:
    return [tidy] if tidy.isascii() and tidy.isalpha() else RAW_WORD.findall(tidy)


def meanings(raw_words: Iterable[str], language: Language) -> Iterator[str]:
    after_number = False
    for raw_word in raw_words:
        yield (word := meaning(raw_word, after_number, language))
        after_number = is_number(word) if word else after_number and raw_word == TIMES


def meaning(raw_word: str, after_number: bool, language: Language) -> str:
    """Empty if the word is to be dropped."""
    if "." in raw_word:
        whole, decimals = raw_word.split(".")
        return f"{whole or 0}.{decimals}".rstrip("0").rstrip(".")
    if after_number and raw_word in UNITS:
        return UNITS[raw_word]
    if raw_word in language.stop_words or (after_number and raw_word == TIMES):
        return ""
    return language.numbers.get(raw_word, raw_word)


def _unless_after_measure(times: re.Match[str]) -> str:
    """The x of "4 ft. x 8 ft." goes, and that of "iPhone X 64 GB" stays."""
    measure = _MEASURE_AT_END.search(times.string, max(0, times.start() - 16), times.start())
    return " " if measure and measure[1] in UNITS else times[0]


def _without_fractions(text: str) -> str:
    """Halves, quarters and so on, as in "1-1/2". Not "12/2" or "8/16", which are two numbers."""
    parts: list[str] = []
    done = 0
    for below in _DENOMINATOR.finditer(text):
        above = _BEFORE_THE_SLASH.search(text, max(done, below.start() - 8), below.start())
        if above and (fraction := int(above[2]) / int(below[1])) < 1:
            parts += text[done : above.start()], str(int(above[1] or 0) + fraction)
            done = below.end()
    return "".join([*parts, text[done:]])
