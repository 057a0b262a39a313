"""One form for the characters that people type in place of each other."""

import re
import unicodedata
from functools import lru_cache

# Written without spaces, so a character is a word: Thai, Lao, Burmese, Khmer, kana and Chinese.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"

_BEYOND_ASCII = re.compile("[^\x00-\x7f][^\x00-\x7f]*")  # `+` is slower to look for
# Accents, and the vowel signs of Hebrew and Arabic. Those of Indic scripts and Thai are letters.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\ufe0f]")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_SIGNS = str.maketrans({"™": " ", "℠": " ", "´": "'", "″": '"', "º": " "})
_ALIKE = {
    variant: plain
    for plain, variants in {
        "": "\u0640\u00ad\u200c\u200d\u200e\u200f\u061c\u2060\ufeff",  # tatweel, and the unseen
        "'": "’‘ʼ′",
        '"': "”“",
        "-": "‐‑‒–—−",
        "/": "⁄",
        ".": "٫",
        ",": "٬،、",
        "x": "×",
        "i": "ı",
        "o": "ø",
        "l": "ł",
        "d": "đð",
        "ae": "æ",
        "oe": "œ",
        "ا": "ٱ",
        "ي": "ىیێېے",
        "ك": "کڪ",
        "ه": "ةەھہ",
        "و": "ۆ",
        "ر": "ڕ",
        "ل": "ڵ",
    }.items()
    for variant in variants
}


def folded(text: str) -> str:
    """In lower case, without accents, with 0 to 9 for digits, and only ASCII's punctuation."""
    return text.lower() if text.isascii() else _BEYOND_ASCII.sub(_folded_match, text).lower()


def _folded_match(match: re.Match[str]) -> str:
    run = match[0]
    return _folded_short_run(run) if len(run) < 20 else _folded_run(run)


def _folded_run(run: str) -> str:
    run = _VULGAR_FRACTION.sub(r" \g<0>", run.translate(_SIGNS))
    return "".join(map(_folded_character, unicodedata.normalize("NFKC", run).casefold()))


_folded_short_run = lru_cache(20_000)(_folded_run)


@lru_cache(20_000)
def _folded_character(character: str) -> str:
    if character.isascii() or character == "й":  # a letter of its own, which stemming needs
        return character
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if character not in _ALIKE and unicodedata.category(character)[0] not in "LM":
        return " "
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", character))
    bare = unicodedata.normalize("NFC", bare)
    return _ALIKE.get(bare, bare)
