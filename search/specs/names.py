"""Attributes' names as shops write them, and the words by which shoppers mean them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from catalog.attributes import plain_option, unit_symbol
from search.words import terms, words

_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_UNIT_AT_END = re.compile(r"(?:^|\s)(?:[(\[]\s*(\w+)\s*[)\]]|(?:in )?([^\W\d]{2,}))$")
_VOWELS = re.compile("[aeiou]")
_SHORTEST_PREFIX = 3


class Name(NamedTuple):
    key: str  # alike however shops spell it, and as addresses give it
    label: str
    unit: str  # that of its bare numbers, if the name states one: ram_gb, Weight (kg)


@lru_cache(maxsize=8192)
def read_name(written: str) -> Name:
    label = " ".join(written.replace("_", " ").replace(":", " ").split())
    end = _UNIT_AT_END.search(label)
    spelled = (end[1] or end[2]).casefold() if end else ""
    # Unless it is in brackets, "in" ends too many names that are no lengths: Made in.
    unit = (end and (end[1] or spelled != "in") and unit_symbol(spelled)) or ""
    if end and unit and end.start():
        return read_name(label[: end.start()])._replace(unit=unit)
    return Name(plain_option(label, "")[0], label[:1].upper() + label[1:], unit)


def name_words(label: str, language: str) -> list[str]:
    return words(_CAMEL_HUMP.sub(" ", label), language)


class NameFinder:
    def __init__(self, labels: Sequence[str], language: str) -> None:
        self._language = language
        self._having = lru_cache(maxsize=10_000)(self._find_having)
        self._exactly: dict[int, set[int]] = defaultdict(set)
        self._loosely: dict[str, set[int]] = defaultdict(set)
        self._by_initials: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
        for attribute, label in enumerate(labels):
            own = name_words(label, language)
            parts = list(own[0]) if len(own) == 1 else own
            self._by_initials["".join(part[0] for part in parts)].append((attribute, parts))
            initials = ["".join(word[0] for word in own)] if len(own) > 1 else []
            spellings = [*own, *initials, "".join(own), plain_option(label, "")[0]]
            for term in terms(spellings, language).tolist():
                self._exactly[term].add(attribute)
            for word in own:
                for shortened in _shortenings(word):
                    self._loosely[shortened].add(attribute)

    def meant_by(self, typed: Sequence[str], *, loosely: bool) -> set[int]:
        """The attributes whose names have all these words. Loosely, either may be abbreviated."""
        found = set.intersection(*(self._having(word, loosely) for word in typed))
        if found or len(typed) < 2:
            return found
        # "operating system" may be OS or OpSys.
        alike = self._by_initials.get("".join(word[0] for word in typed), ())
        spelled_out = {each for each, parts in alike if all(map(str.startswith, typed, parts))}
        return self._having("".join(typed), False) or spelled_out

    def _find_having(self, word: str, loosely: bool) -> set[int]:
        found: set[int] = set()
        for term in terms([word, plain_option(word, "")[0]], self._language).tolist():
            found.update(self._exactly.get(term, ()))
        if loosely and len(word) >= _SHORTEST_PREFIX:
            found.update(self._loosely.get(word, ()), self._loosely.get(_consonants(word), ()))
        return found


def _shortenings(word: str) -> Iterator[str]:
    """Its beginnings. Those of an abbreviation such as gnrtn are shorter, as "gen" gives gn."""
    if word.isalpha():
        is_abbreviation = (
            len(word) > _SHORTEST_PREFIX and word.isascii() and not _VOWELS.search(word)
        )
        for length in range(_SHORTEST_PREFIX - is_abbreviation, len(word) + 1):
            yield word[:length]


def _consonants(word: str) -> str:
    return word[0] + _VOWELS.sub("", word[1:])
