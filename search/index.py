"""The inverted index: TF-IDF with BM25's length weighting, each term counted once a field."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from core.arrays import Ints
from search.neighbours import NO_SCORES, Scores, SparseRows
from search.words import stem, words

GONE = -1
_DESCRIPTION_CHARACTERS = 2000


@dataclass(frozen=True)
class SearchSettings:
    # What a word counts for in each field; in the title or the brand it counts 1.
    category_weight: float = 0.8
    attribute_weight: float = 0.6
    description_weight: float = 0.3
    # The share that a word's second and further fields add.
    repeat_share: float = 0.25
    # A title this long is not discounted, and one twice as long is by `length_discount`.
    usual_title_words: int = 10
    length_discount: float = 0.1
    # The score is scaled by the share of the query that matched, to this power.
    coverage_power: float = 1.5
    neighbours: int = 50


@dataclass(frozen=True, slots=True)
class ProductText:
    """What all of a product's listings say. `title` is the one that shoppers see."""

    id: int
    title: str
    other_names: str = ""
    category: str = ""
    attributes: str = ""
    description: str = ""


@dataclass(frozen=True, slots=True)
class Document:
    id: int
    weights: dict[str, float]
    spellings: frozenset[str]


@dataclass(frozen=True)
class Postings:
    terms: dict[str, int]
    rows: SparseRows  # term by product
    spellings: list[str]  # the catalog's own words, to which typos are corrected


def inverse_frequency(matches: Any, products: int) -> Any:
    return np.log1p((np.maximum(products - matches, 0) + 0.5) / (matches + 0.5))


def document(text: ProductText, settings: SearchSettings) -> Document:
    title = words(text.title)
    named = (
        (1.0, title + words(text.other_names)),
        (settings.category_weight, words(text.category)),
        (settings.attribute_weight, words(text.attributes)),
    )
    described = settings.description_weight, words(text.description[:_DESCRIPTION_CHARACTERS])
    scale = 1 / (1 + settings.length_discount * (len(title) / settings.usual_title_words - 1))
    weights: dict[str, float] = {}
    for weight, field in (*named, described):
        first, repeated = weight * scale, weight * scale * settings.repeat_share
        for term in dict.fromkeys(map(stem, field)):
            weights[term] = weights[term] + repeated if term in weights else first
    spellings = frozenset(word for _, field in named for word in field if word.isalpha())
    return Document(text.id, weights, spellings)


def build_postings(documents: Iterable[Document]) -> Postings:
    terms: dict[str, int] = {}
    spellings: set[str] = set()
    term_numbers, product_ids, weights = array("i"), array("i"), array("f")
    for each in documents:
        term_numbers.extend([terms.setdefault(term, len(terms)) for term in each.weights])
        product_ids.extend([each.id] * len(each.weights))
        weights.extend(each.weights.values())
        spellings |= each.spellings
    order = np.argsort(term_numbers, kind="stable")
    starts = np.concatenate([[0], np.cumsum(np.bincount(term_numbers, minlength=len(terms)))])
    rows = SparseRows(starts, np.asarray(product_ids)[order], np.asarray(weights)[order])
    return Postings(terms, rows, sorted(spellings))


@dataclass(frozen=True)
class Index:
    """A large stored base, and small segments of the products reworded since."""

    settings: SearchSettings
    segments: Sequence[Postings]
    # By product id, the segment whose entry counts, or GONE if the product is not for sale.
    segment_of: Ints

    @cached_property
    def products(self) -> int:
        return int(np.count_nonzero(self.segment_of != GONE))

    def matches(self, term: str) -> Scores:
        """The products for sale that hold this term, with its weight in each."""
        parts = [NO_SCORES]
        for number, postings in enumerate(self.segments):
            if term in postings.terms:
                ids, weights = postings.rows.row(postings.terms[term])
                keep = self.segment_of[ids] == number
                parts.append(Scores(ids[keep], weights[keep]))
        return Scores(*map(np.concatenate, zip(*parts, strict=True)))
