"""The inverted index: TF-IDF with BM25's length weighting, each term counted once a field."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from core.arrays import Ints, Mask
from search.codes import LONGEST_FRAGMENT
from search.marks import FULL_WEIGHT, IN_TITLE, NAMED, STEM, TITLE_WORDS, stem_marks, title_terms
from search.neighbours import Scores, spans
from search.postings import Postings
from search.units import UNITS
from search.words import as_fragments, is_number, paired, terms

GONE = -1
DESCRIPTION_CHARACTERS = 2000
# Raised whenever stored terms change their meaning, so that an older base is built again.
LAYOUT = 7
NOTHING: tuple[Ints, Ints] = np.zeros(0, np.intp), np.zeros(0, np.uint32)


@dataclass(frozen=True)
class SearchSettings:
    layout: int = LAYOUT
    # The store's, which decides stemming and stop words.
    language: str = "en"
    # What a word counts for in each field; in the title or the brand it counts 1.
    category_weight: float = 0.8
    attribute_weight: float = 0.6
    description_weight: float = 0.3
    # What says just what the thing is: its own code, and "bag" in the category "Laptop bags".
    defining_weight: float = 1.5
    # The share that a word's second and further fields add.
    repeat_share: float = 0.25
    # A title this long is not discounted, and one twice as long is by `length_discount`.
    usual_title_words: int = 10
    length_discount: float = 0.1
    # The score is scaled by the share of the query that matched, to this power.
    coverage_power: float = 0.5
    neighbours: int = 50

    @property
    def most_in_prose(self) -> int:
        """The highest stored weight of a word that only a description has."""
        return round(FULL_WEIGHT * self.description_weight / (1 - self.length_discount))


@dataclass(frozen=True, slots=True)
class ProductText:
    """What all of a product's listings say. `title` is the one that shoppers see."""

    id: int
    title: str
    other_names: str = ""
    category: str = ""
    attributes: str = ""
    description: str = ""
    skus: Sequence[str] = ()


def inverse_frequency(matches: Any, products: int) -> Any:
    return np.log1p((np.maximum(products - matches, 0) + 0.5) / (matches + 0.5))


@dataclass(frozen=True)
class Index:
    """A large stored base, and small segments of the products reworded since."""

    settings: SearchSettings
    segments: Sequence[Postings]
    # By product id, the segment whose entry counts, or GONE if the product is not for sale.
    segment_of: Ints

    @cached_property
    def products(self) -> int:
        return int(np.count_nonzero(self.for_sale))

    @cached_property
    def _counts_in(self) -> list[Mask]:
        return [self.segment_of == number for number in range(len(self.segments))]

    @cached_property
    def for_sale(self) -> Mask:
        return np.asarray(self.segment_of != GONE)

    def among(self, ids: Ints) -> "Index":
        """As if only these products were for sale."""
        segment_of = np.full_like(self.segment_of, GONE)
        segment_of[ids] = self.segment_of[ids]
        return Index(self.settings, self.segments, segment_of)

    def terms(self, words: Sequence[str]) -> Ints:
        return terms(words, self.settings.language)

    def matches(self, word: str) -> Scores:
        """The products for sale that hold this word in any form, with its weight in each."""
        ids, marks = self.postings(self.terms([word])[0])
        return Scores(ids, marks.astype(np.uint8) / np.float32(FULL_WEIGHT))

    def holding(self, phrase: Sequence[str]) -> Ints:
        """The products for sale whose name, brand or model has all these words, ascending.

        A number must be directly followed by its unit, and follow its letter, as in "i5".
        """
        own = self.terms(phrase)
        bound = np.fromiter(_bound(phrase), int)
        alone = np.delete(np.arange(len(own)), np.concatenate([bound, bound + 1]))
        short = [at for at in alone.tolist() if numbers_beside(phrase, at)]
        needed = np.append(own[np.setdiff1d(alone, short)], paired(own[bound], own[bound + 1]))
        ids, _ = self.common(needed, named=True)
        for at in short:
            either = own[at : at + 1], as_fragments(own[at : at + 1])
            ids = ids[
                np.isin(ids, np.concatenate([self.common(each, named=True)[0] for each in either]))
            ]
        return np.sort(ids)

    def postings(self, term: np.uint64, *, most: int | None = None) -> tuple[Ints, Ints]:
        """The products for sale that hold it, and their marks; or an even sample of `most`."""
        parts = []
        for postings, counts in zip(self.segments, self._counts_in, strict=True):
            ids, marks = postings.of(term)
            if most and len(ids) > most:
                ids, marks = ids[:: len(ids) // most], marks[:: len(ids) // most]
            if len(ids):
                keep = counts.take(ids := ids.astype(np.intp))
                parts.append((ids, marks) if keep.all() else (ids[keep], marks[keep]))
        if len(parts) < 2:
            return parts[0] if parts else NOTHING
        all_ids, all_marks = zip(*parts, strict=True)
        return np.concatenate(all_ids), np.concatenate(all_marks)

    def sizes(self, terms: Ints) -> Ints:
        """At most how many products hold each: it counts those no longer for sale."""
        sizes = np.zeros(len(terms), np.int64)
        for postings in self.segments:
            sizes += postings.places(terms)[1]
        return sizes

    def common(self, terms: Ints, *, named: bool = False) -> tuple[Ints, Ints]:
        """The products that hold all these terms, with the lowest weight among them."""
        ids, weights = NOTHING
        for number, term in enumerate(terms[self.sizes(terms).argsort()]):
            holders, marks = self.postings(term)
            own = marks.astype(np.uint8)
            if named:
                own *= marks & NAMED > 0
            if number:
                by_product = np.zeros(len(self.segment_of), np.uint8)
                by_product[holders] = own
                holders, own = ids, np.minimum(weights, by_product[ids])
            kept = np.flatnonzero(own > 0)
            ids, weights = holders[kept], own[kept]
            if not len(ids):
                break
        return ids, weights

    def in_a_row(self, ids: Ints, phrase: Ints, *, flags: int = IN_TITLE) -> Mask:
        """Whether each of these has the terms one after another in its title, with these flags."""
        marks = self.titles(ids) & np.uint32(STEM | flags)
        starts = max(marks.shape[1] - len(phrase) + 1, 0)
        found = np.ones((len(ids), starts), bool)
        for at, stem in enumerate(stem_marks(phrase) | np.uint32(flags)):
            found &= marks[:, at : at + starts] == stem
        return np.asarray(found.any(axis=1))

    def titles(self, ids: Ints) -> Ints:
        """A row for each of these products for sale: the marks of its title's words, then zeros."""
        rows = np.zeros((len(ids), TITLE_WORDS + 1), np.uint32)
        for postings, counts in zip(self.segments, self._counts_in, strict=True):
            if len(held := np.flatnonzero(counts[ids])):
                starts, lengths = postings.places(title_terms(ids[held]))
                marks = postings.rows.values[spans(starts, lengths)]
                rows.ravel()[spans(held * rows.shape[1], lengths)] = marks
        return rows


def numbers_beside(words: Sequence[str], at: int) -> list[int]:
    """Those with which this word may be a fragment of a code."""
    if len(words[at]) > LONGEST_FRAGMENT or is_number(words[at]):
        return []
    return [each for each in (at - 1, at + 1) if 0 <= each < len(words) and is_number(words[each])]


def _bound(phrase: Sequence[str]) -> Iterator[int]:
    """The positions of the words that mean something else apart from the next."""
    padded = ["", *phrase, ""]
    for at, (word, following) in enumerate(pairwise(phrase)):
        if is_number(word):
            if following in UNITS:
                yield at
        elif len(word) == 1 and is_number(following):
            # Not the g of "5 g 2 pack", nor the c of "vitamin c 500 mg".
            is_unit = word in UNITS and is_number(padded[at])
            if not is_unit and padded[at + 3] not in UNITS:
                yield at
