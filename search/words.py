"""Text as index terms. Products and queries go through the same functions."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f]")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_INCHES = re.compile(r"""(?<=\d)\s*(?:["”]|''|-?in\b)""")
_FEET = re.compile(r"(?<=\d)'(?!s)")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # scripts written without spaces: a character is a word
_WORD = re.compile(rf"\d+(?:[./]\d+)?|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")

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


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def words(text: str) -> list[str]:
    """Lower-case words and numbers, without accents or stop words, with units spelled one way."""
    text = text.casefold()
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("™", " ")))
    text = _FEET.sub(" ft ", _INCHES.sub(" inch ", _THOUSANDS.sub("", text)))
    found = []
    after_number = False
    for word in _WORD.findall(text.replace("'", "").replace("’", "")):
        if after_number and word == "x":  # as in 2 x 4
            continue
        word = _UNITS[word] if after_number and word in _UNITS else _NUMBERS.get(word, word)
        after_number = word[0].isdigit()
        if word not in _STOP_WORDS:
            found.append(word)
    return found
