"""The hashed words under which a listing is looked up. Fast, as every listing goes through it."""

import re
import zlib
from array import array
from collections.abc import Mapping

from catalog.matching.comparing.profiles import dimension_of
from catalog.matching.comparing.vocabulary import FILLERS, WORD, fold, usual

# Keys from CODES up are those of model codes.
CODES = 1 << 21
KEYS = 2 * CODES
_RUN = re.compile(r"\d{2,}|\D{2,}")
_STEM = re.compile(r"^\d*\D+\d+")


_MOST_REMEMBERED = 200_000


class _ChunkKeys(dict[str, bytes]):
    """By chunk of text, its keys as packed integers."""

    def __missing__(self, chunk: str) -> bytes:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        keys = self[chunk] = array("i", map(term_key, _terms(chunk))).tobytes()
        return keys


_keys_of = _ChunkKeys().__getitem__


def listing_keys(title: str, brand: str, model: str, attributes: Mapping[str, str]) -> bytes:
    """As packed 32-bit integers, some of them repeated."""
    chunks = f"{title} {brand} {model}".split()
    if " " in model:
        chunks.append(model)
    if attributes:
        chunks += (value[:60] for name, value in attributes.items() if dimension_of(name))
    return b"".join(map(_keys_of, chunks))


def term_key(term: str) -> int:
    is_code = len(term) >= 5 and not term.isalpha()
    return zlib.crc32(term.encode()) % CODES + CODES * is_code


def _terms(chunk: str) -> set[str]:
    """Both "DSC-T300/R" and "DSCT300" have "dsct300" and "300"."""
    words = WORD.findall(fold(chunk))
    whole = "".join(words)
    if not whole or whole.isalpha():
        return {usual(word) for word in (whole, *words) if word} - FILLERS
    return {whole, *words, *_RUN.findall(whole), *_STEM.findall(whole)}
