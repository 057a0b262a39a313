"""Whether one text copies another, and the MinHash bands by which a likely original is found."""

import hashlib
import re
import unicodedata
from zlib import crc32

import numpy as np
from rapidfuzz.distance import LCSseq

# A copy has this many characters in common with its original, and this share of them all. In
# fewer, strangers do write the very same thing.
LEAST_IN_COMMON = 60
LEAST_SHARE = 0.75
_LONGEST_READ = 5000
# Stored bands depend on these three, and on `plain`.
_BANDS, _HASHES_IN_A_BAND = 12, 3
_MULTIPLIERS = np.frombuffer(hashlib.shake_128().digest(8 * _BANDS * _HASHES_IN_A_BAND), "<u8") | 1

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, where a character is a word
_WORD = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")
_ASCII_BREAKS = {code: " " for code in range(128) if not chr(code).isalnum()}
# Cyrillic and Greek letters that pass for Latin ones.
_LOOKALIKES = str.maketrans("\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u03bf", "aeopcyxio")


def plain(text: str) -> str:
    """Its words, without case, accents, punctuation or invisible characters."""
    text = text[:_LONGEST_READ]
    if text.isascii():
        return " ".join(text.lower().translate(_ASCII_BREAKS).split())
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_LOOKALIKES)
    seen = "".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))
    return " ".join(_WORD.findall(unicodedata.normalize("NFC", seen)))


def bands(words: str) -> list[int]:
    """Of a plain text. Texts with most pairs of words in common very likely share one."""
    if len(words) < LEAST_IN_COMMON:
        return []
    codes = np.array([0, *map(crc32, words.encode().split())], np.uint64)
    pairs = (codes[:-1] << np.uint64(31)) + codes[1:]
    least = (_MULTIPLIERS[:, None] * pairs).min(axis=1)
    return list((least * _MULTIPLIERS).reshape(_BANDS, -1).sum(axis=1).view(np.int64).tolist())


def is_copy(words: str, other: str) -> bool:
    """Of plain texts. Sorting their words sees through sentences in another order."""
    needed = max(LEAST_IN_COMMON, LEAST_SHARE * (len(words) + len(other)) / 2)
    return any(
        LCSseq.similarity(arrange(words), arrange(other)) >= needed for arrange in (str, _sorted)
    )


def _sorted(words: str) -> str:
    return " ".join(sorted(words.split()))
