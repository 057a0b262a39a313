"""What a heading says beyond its name: whether a price includes tax, and whether it is private."""

import re
from collections.abc import Collection, Iterator
from enum import Enum
from functools import cache, lru_cache

from catalog.importing.formats.vocabulary import words
from core.tables.cells import spaced
from core.tables.header import heading_key

_PERCENTAGE = re.compile(r"\d{1,2}(?:[.,]\d+)?\s*%")
_MOST_ADDITIONS = 3


class Tax(Enum):
    UNSAID = "price_units"
    INCLUDED = "with_tax"
    EXCLUDED = "without_tax"


def price_stems(heading: str, currency_names: Collection[str]) -> Iterator[tuple[str, Tax]]:
    """The heading, then what is left as "each", "EUR" or "incl. 19% VAT" come off its ends."""
    additions = [*_additions(), *((heading_key(each), Tax.UNSAID) for each in currency_names)]
    stems = [(heading_key(_PERCENTAGE.sub("", heading[:200])), Tax.UNSAID)]
    its_words = set(map(heading_key, spaced(heading[:200]).split()))
    yield from stems
    for _ in range(_MOST_ADDITIONS):
        stems = [
            (shorter, tax if says is Tax.UNSAID else says)
            for stem, tax in stems
            for addition, says in additions
            for shorter in (stem.removesuffix(addition), stem.removeprefix(addition))
            if shorter != stem and Tax.UNSAID in (tax, says)
        ]
        # "Star" is not "st" and "ár".
        yield from (each for each in stems if len(each[0].encode()) > 3 or each[0] in its_words)


@cache
def _additions() -> list[tuple[str, Tax]]:
    taxes = words("plain", "taxes")
    return [
        (key, tax)
        for tax in Tax
        for phrase in words("plain", tax.value)
        for key in dict.fromkeys(heading_key(phrase.replace("TAX", name)) for name in taxes)
    ]


def is_among(heading: str, kind: str) -> bool:
    return heading_key(heading) in _keys(kind)


@cache
def _keys(kind: str) -> frozenset[str]:
    return frozenset(map(heading_key, words("plain", kind)))


def names_a_price(heading: str) -> bool:
    return _has_word(heading, "price_words")


@lru_cache(maxsize=4096)
def is_for_shoppers(name: str) -> bool:
    """Whether an attribute of this name can be shown: not if it may be a cost or a supplier."""
    return not (is_among(name, "unwanted") or names_a_price(name) or _has_word(name, "private"))


def _has_word(name: str, kind: str) -> bool:
    return bool(_pattern(kind).search(_pattern("harmless").sub("", spaced(name[:200]))))


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    choices = "|".join(re.escape(each).replace(r"\*", r"\w*") for each in words("plain", kind))
    return re.compile(rf"\b(?:{choices})\d*\b")
