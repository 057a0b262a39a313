"""Text as index terms. Products and queries go through the same functions."""

import re
import string
import threading
import unicodedata
from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
import Stemmer

from core.arrays import Ints

_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f]")
# A pattern that starts with a look-behind is tried at every character, which is slow. So the others
# start with a literal, and _INCHES runs only on a text that may hold it.
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3})")
_INCHES = re.compile(r"""(?<=\d)\s*(?:["”]|''|-?in\b)""")
_MAYBE_IN = re.compile(r"in\b(?:(?<=\din)|(?<=[\d\s][\s-]in))")
_FEET = re.compile(r"'(?<=\d')(?!s)")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # scripts written without spaces: a character is a word
_WORD = re.compile(rf"\d+(?:[./]\d+)?|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_PUNCTUATION = bytes(set(string.punctuation.encode()) - set(b"./"))  # those two can join digits
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))

TIMES = "x"  # as in 2 x 4
_STOP_WORDS = frozenset(
    {"a", "an", "and", "by", "for", "in", "of", "on", "or", "the", "to", "with"}
)
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS, 1)}
_UNITS = {
    spelling: spellings[0]
    for spellings in (
        ("inch", "inches"),
        ("ft", "foot", "feet"),
        ("gal", "gallon", "gallons"),
        ("lb", "lbs", "pound", "pounds"),
        ("oz", "ounce", "ounces"),
        ("qt", "quart", "quarts"),
        ("sq", "square"),
        ("cu", "cubic"),
        ("volt", "v", "volts"),
        ("watt", "w", "watts"),
        ("litre", "l", "litres", "liter", "liters"),
        ("kg", "kilo", "kilos", "kilogram", "kilograms"),
        ("g", "gram", "grams"),
        ("gb", "gig", "gigabyte", "gigabytes"),
        ("tb", "terabyte", "terabytes"),
    )
    for spelling in spellings
}

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()  # a stemmer holds state


def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def terms(words: Sequence[str], language: str = "en") -> Ints:
    """64-bit hashes of their stems. An index of these opens without loading a dictionary."""
    with _stemmer_lock:
        stems = _stemmer.stemWords(words)
    hashes = [blake2b(each.encode(), digest_size=8).digest() for each in stems]
    return np.frombuffer(b"".join(hashes), "<u8")


def words(text: str, language: str = "en") -> list[str]:
    """Lower-case words and numbers, without accents or stop words, with units spelled one way."""
    found, after_number = [], False
    for word in raw_words(_folded(text)):
        found.append(meaning(word, after_number))
        after_number = is_number(word) or (after_number and word == TIMES)
    return list(filter(None, found))


def pieces(text: str) -> list[bytes]:
    """The folded text in UTF-8, cut between words. A piece may hold several words, or none."""
    return _folded(text).encode(errors="replace").translate(_PUNCTUATION_TO_SPACES).split()


def raw_words(folded: str) -> list[str]:
    return [folded] if folded.isascii() and folded.isalpha() else _WORD.findall(folded)


def is_number(raw_word: str) -> bool:
    return raw_word[0].isdigit() or raw_word in _NUMBERS


def meaning(raw_word: str, after_number: bool) -> str:
    """Empty if the word is to be dropped."""
    if raw_word in _STOP_WORDS or (after_number and raw_word == TIMES):
        return ""
    return (_UNITS if after_number and raw_word in _UNITS else _NUMBERS).get(raw_word, raw_word)


def _folded(text: str) -> str:
    text = text.casefold()
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("™", " ")))
    if "," in text:
        text = _THOUSANDS.sub("", text)
    if '"' in text or "”" in text or "''" in text or _MAYBE_IN.search(text):
        text = _INCHES.sub(" inch ", text)
    if "'" in text:
        text = _FEET.sub(" ft ", text).replace("'", "")
    return text.replace("’", "")
