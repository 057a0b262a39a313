"""The hashed words under which a listing is looked up. Fast, as every listing goes through it."""

import re
import zlib
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain

from catalog.matching.comparing.profiles import dimension_of
from catalog.matching.comparing.vocabulary import FILLERS, WORD, fold, usual

# Keys from CODES up are those of model codes.
CODES = 1 << 21
KEYS = 2 * CODES
_RUN = re.compile(r"\d+|\D+")
_STEM = re.compile(r"\d*\D+\d+|\d+")


def listing_keys(title: str, brand: str, model: str, attributes: Mapping[str, str]) -> set[int]:
    variant = [value[:60] for name, value in attributes.items() if dimension_of(name)]
    chunks = [*title.split(), *brand.split(), *model.split(), *variant]
    if " " in model:
        chunks.append(model)
    return set(chain.from_iterable(map(_chunk_keys, chunks)))


def term_key(term: str) -> int:
    is_code = len(term) >= 5 and not term.isalpha()
    return zlib.crc32(term.encode()) % CODES + CODES * is_code


@lru_cache(maxsize=1 << 17)
def _chunk_keys(chunk: str) -> tuple[int, ...]:
    """ "DSC-T300/R" and "DSCT300" share the keys of "dsct300" and "300"."""
    words = WORD.findall(fold(chunk))
    whole = "".join(words)
    if whole.isalpha():
        terms = {usual(word) for word in (whole, *words)} - FILLERS
    else:
        terms = {whole, *words, *(run for run in _RUN.findall(whole) if len(run) > 1)}
        if stem := _STEM.match(whole):
            terms.add(stem[0])
    return tuple(term_key(term) for term in terms if term)
