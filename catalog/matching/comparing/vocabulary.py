"""Splits text into words, and loads the word lists of `vocabulary.toml`."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path

_ACCENTS = re.compile("[\u0300-\u036f]")
_SIGNS = re.compile("[®™©]")
_TWO_PART_WORDS = re.compile(r"\b(x|xx|non|pre)[- ](large|oem|owned)\b")
# Chinese and Japanese have no spaces, so each character stands for a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


def fold(text: str) -> str:
    """Without letter case and accents."""
    if text.isascii():
        return text.lower()
    plain = unicodedata.normalize("NFKD", _SIGNS.sub("", text)).casefold()
    return _ACCENTS.sub("", plain).replace("⁄", "/").replace("×", "x").replace("’", "'")


def squash(folded: str) -> str:
    return "".join(WORD.findall(folded))


def singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return f"{word[:-3]}y"
    return word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word


def _words(text: str) -> frozenset[str]:
    return frozenset(singular(squash(word)) for word in fold(text).split())


_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

FILLERS = _words(_LISTS["fillers"])
FITS = frozenset(fold(_LISTS["fits"]).split())
AFTERMARKET = _words(_LISTS["aftermarket"])
SECOND_HAND = _words(_LISTS["second_hand"])
EDITIONS = _words(_LISTS["editions"])
ACCESSORIES = _words(_LISTS["accessories"])
AFTER_CODES = _words(_LISTS["after_codes"])
CONFIGURABLE = _words(_LISTS["configurable"])
MARKETS = _words(_LISTS["markets"])
PLAIN_WORDS = _words(_LISTS["plain_words"])
NO_BRAND = frozenset(_LISTS["no_brand"].split())
IGNORED_ATTRIBUTES = _words(_LISTS["ignored"]["attributes"])
PACK_WORDS, PACK_OF, COUNT_WORDS = (
    frozenset(fold(_LISTS[name]).split()) for name in ("pack_words", "pack_of", "count_words")
)
# A word's dimension, and its usual spelling.
MEANINGS: dict[str, tuple[str, str]] = {
    word: (dimension, line.split()[0])
    for dimension, lines in _LISTS["synonyms"].items()
    for line in lines
    for word in _words(line)
}
DIMENSIONS: dict[str, str] = {
    word: dimension for dimension, names in _LISTS["dimensions"].items() for word in _words(names)
}
UNITS: dict[str, tuple[str, float]] = {
    name: (kind, amount)
    for names, (kind, amount) in _LISTS["units"].items()
    for name in fold(names).split()
}


@lru_cache(maxsize=65_536)
def usual(word: str) -> str:
    """One spelling for "grey", "gray" and "grau", and for "cables" and "cable"."""
    word = singular(word)
    return MEANINGS[word][1] if word in MEANINGS else word


def usual_words(folded: str) -> list[str]:
    return [usual(word) for word in WORD.findall(_TWO_PART_WORDS.sub(r"\1\2", folded))]
