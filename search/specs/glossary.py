"""Every attribute value that the catalog states. Each has a number, and is called a fact."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from catalog.attributes import plain_option
from core.arrays import Array, Floats, Ints, Mask
from search.specs.measures import (
    Tokens,
    is_amount,
    is_unit,
    leading_measure,
    plain_word,
    tokens,
)
from search.specs.names import NameFinder, name_words, read_name
from search.specs.wording import NO, YES
from search.words import terms

WORD, AMOUNT, UNIT = range(3)  # the kinds of token
BRAND = 0
BRAND_NAME = "Brand"
_GAP = np.uint64(0)  # between the tokens of two facts


class Fact(NamedTuple):
    attribute: int
    key: int
    label: str


class Phrase(NamedTuple):
    """The facts whose values hold some words."""

    facts: Ints
    is_whole: Mask
    # The kinds of the tokens on either side.
    before: Ints
    after: Ints

    @classmethod
    def of_whole(cls, facts: Ints) -> "Phrase":
        nothing = np.full(len(facts), WORD, np.uint8)
        return cls(facts, np.ones(len(facts), bool), nothing, nothing)

    def only(self, keep: Mask) -> "Phrase":
        return Phrase(self.facts[keep], self.is_whole[keep], self.before[keep], self.after[keep])


NO_PHRASE = Phrase.of_whole(np.zeros(0, np.int32))


def fact_key(name: str, label: str) -> int:
    """Alike however shops spell them. A brand is only a name, though: BLU is not Blue."""
    key = read_name(name).key
    if key == read_name(BRAND_NAME).key:
        return hashed(key, re.sub(r"[\s_.-]", "", label.casefold()))
    return hashed(key, plain_option("", label)[1])


def negated(phrase: Sequence[str]) -> str:
    return "¬" + "".join(phrase)


def hashed(*parts: str) -> int:
    return int.from_bytes(
        blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).digest()
    )


BARE = hashed("")  # the family of a number without a unit


@dataclass(frozen=True, eq=False)
class Glossary:
    """All but the names are arrays, so that a stored one opens without being read."""

    language: str
    names: tuple[str, ...]
    # By fact.
    attribute: Ints
    keys: Ints
    key_order: Ints
    sizes: Floats  # of a value that starts with a measure
    families: Ints  # of its unit, hashed; 0 for any other value
    label_starts: Ints
    labels: Array
    # By token, in the order of the facts.
    terms: Ints
    term_order: Ints
    owners: Ints
    kinds: Ints

    @classmethod
    def empty(cls, language: str) -> "Glossary":
        by_fact = (np.zeros(0, each) for each in ("i4", "u8", "i8", "f8", "u8"))
        by_token = (np.zeros(1, each) for each in ("u8", "i8", "i4", "u1"))  # one gap
        arrays = [*by_fact, np.zeros(1, "i8"), np.zeros(0, "u1"), *by_token]
        return cls(language, (BRAND_NAME,), *arrays)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], language: str, names: Sequence[str]) -> "Glossary":
        return cls(language, tuple(names), *(arrays[f"glossary_{f.name}"] for f in fields(cls)[2:]))

    def arrays(self) -> dict[str, Array]:
        return {f"glossary_{each.name}": getattr(self, each.name) for each in fields(self)[2:]}

    def extended(self, names: Sequence[str], facts: Sequence[Fact]) -> "Glossary":
        """With these facts numbered next. `names` are ours, then any new ones."""
        if not facts:
            return self
        phrases = [self._tokens(names[fact.attribute], fact.label) for fact in facts]
        measures = list(map(leading_measure, phrases))
        flat = [token for phrase in phrases for token in (*phrase, "")]
        lengths = [len(phrase) + 1 for phrase in phrases]
        new_terms = np.where(np.fromiter(map(bool, flat), bool), _terms(flat, self.language), _GAP)
        labels = [fact.label.encode(errors="replace") for fact in facts]
        keys = _appended(self.keys, [fact.key for fact in facts])
        all_terms = np.append(self.terms, new_terms)
        return Glossary(
            self.language,
            tuple(names),
            _appended(self.attribute, [fact.attribute for fact in facts]),
            keys,
            keys.argsort(),
            _appended(self.sizes, [each.size if each else np.nan for each in measures]),
            _appended(self.families, [hashed(each.family) if each else 0 for each in measures]),
            _appended(self.label_starts, np.cumsum(list(map(len, labels))) + len(self.labels)),
            np.append(self.labels, np.frombuffer(b"".join(labels), np.uint8)),
            all_terms,
            all_terms.argsort(),
            _appended(self.owners, np.arange(len(self.keys), len(keys)).repeat(lengths)),
            _appended(
                self.kinds, [AMOUNT * is_amount(each) + UNIT * is_unit(each) for each in flat]
            ),
        )

    @cached_property
    def attributes(self) -> dict[str, int]:
        """By the keys of their names."""
        return {read_name(name).key: number for number, name in enumerate(self.names)}

    @cached_property
    def value_counts(self) -> Ints:
        """By attribute."""
        return np.bincount(self.attribute, minlength=len(self.names))

    @property
    def name_finder(self) -> NameFinder:
        return _name_finder(self.names, self.language)

    def label(self, fact: int) -> str:
        start, end = self.label_starts[fact : fact + 2].tolist()
        return self.labels[start:end].tobytes().decode()

    def is_yes_or_no(self, fact: int) -> bool:
        return self.label(fact).casefold() in YES | NO

    def number_of(self, key: int) -> int | None:
        at = self.keys.searchsorted(np.uint64(key), sorter=self.key_order)
        found = int(self.key_order[at]) if at < len(self.keys) else None
        return found if found is not None and self.keys[found] == key else None

    def facts_of(self, attribute: int) -> Ints:
        return np.flatnonzero(self.attribute == attribute)

    def holding(self, phrase: Tokens) -> Phrase:
        """Side by side and in order, though a unit may be left out: "256 ssd"."""
        sought = [_term(token, self.language) for token in phrase]
        first, last = (
            self.terms.searchsorted(sought[0], side, self.term_order) for side in ("left", "right")
        )
        if first == last:
            return NO_PHRASE
        starts = self.term_order[first:last]
        ends = starts + 1
        for token, term in zip(phrase[1:], sought[1:], strict=True):
            if not len(starts):
                break
            if not is_unit(token):
                ends = ends + (self.kinds[ends] == UNIT)
            keep = self.terms[ends] == term
            starts, ends = starts[keep], ends[keep] + 1
        if is_amount(phrase[-1]):
            ends = ends + (self.kinds[ends] == UNIT)
        is_whole = (self.terms[starts - 1] == _GAP) & (self.terms[ends] == _GAP)
        return Phrase(self.owners[starts], is_whole, self.kinds[starts - 1], self.kinds[ends])

    def _tokens(self, name: str, label: str) -> Tokens:
        """A shopper asks for "Touchscreen: Yes" by its name."""
        if label.casefold() in YES:
            return tuple(name_words(name, self.language))
        if label.casefold() in NO:  # in one piece, or the name alone would find it
            return (negated(name_words(name, self.language)), *tokens(label, self.language))
        return tokens.__wrapped__(label, self.language)


_name_finder = lru_cache(maxsize=1)(NameFinder)


def _terms(phrase: Sequence[str], language: str) -> Ints:
    return terms(list(map(plain_word, phrase)), language)


@lru_cache(maxsize=10_000)
def _term(token: str, language: str) -> np.uint64:
    return np.uint64(_terms([token], language)[0])


def _appended(array: Array, values: Any) -> Array:
    return np.append(array, np.asarray(values, array.dtype))
