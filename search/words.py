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
# A pattern that starts with a look-behind is tried at every character, which is slow.
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3})")
_INCHES = re.compile(r"""(\d)\s*(?:["”]|''|-?in\b)""")
_FEET = re.compile(r"'(?<=\d')(?!s)")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # scripts written without spaces: a character is a word
_WORD = re.compile(rf"\d+(?:[./]\d+)?|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_PUNCTUATION = bytes(set(string.punctuation.encode()) - set(b"./"))  # those two can join digits
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))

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


def terms(words: Sequence[str]) -> Ints:
    """64-bit hashes of their stems. An index of these opens without loading a dictionary."""
    with _stemmer_lock:
        stems = _stemmer.stemWords(words)
    hashes = [blake2b(each.encode(), digest_size=8).digest() for each in stems]
    return np.frombuffer(b"".join(hashes), "<u8")


def words(text: str) -> list[str]:
    """Lower-case words and numbers, without accents or stop words, with units spelled one way."""
    return words_of_piece(_folded(text), after_number=False)[0]


def pieces(text: str) -> list[bytes]:
    """The text in UTF-8, cut between words. Pieces recur, so their words can be remembered."""
    plain = _folded(text).encode(errors="replace").translate(_PUNCTUATION_TO_SPACES)
    return plain.replace(b". ", b" ").split()


def words_of_piece(piece: str, *, after_number: bool) -> tuple[list[str], bool]:
    """Its words, and whether the next piece follows a number."""
    found = []
    for word in _WORD.findall(piece):
        if after_number and word == "x":  # as in 2 x 4
            continue
        word = _UNITS[word] if after_number and word in _UNITS else _NUMBERS.get(word, word)
        after_number = word[0].isdigit()
        if word not in _STOP_WORDS:
            found.append(word)
    return found, after_number


def _folded(text: str) -> str:
    text = text.casefold()
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("™", " ")))
    text = _THOUSANDS.sub("", text)
    text = _INCHES.sub(lambda size: f"{size[1]} inch ", text)
    return _FEET.sub(" ft ", text).replace("'", "").replace("’", "")
