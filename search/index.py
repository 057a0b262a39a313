"""The inverted index: TF-IDF with BM25's length weighting, each term counted once a field."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from core.arrays import Ints
from search.neighbours import NO_SCORES, Scores
from search.postings import Postings
from search.words import terms

GONE = -1
DESCRIPTION_CHARACTERS = 2000
# Raised whenever stored terms change their meaning, so that an older base is built again.
LAYOUT = 1


@dataclass(frozen=True)
class SearchSettings:
    layout: int = LAYOUT
    # The store's, which decides stemming and stop words.
    language: str = "en"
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
        return int(np.count_nonzero(self.segment_of != GONE))

    def matches(self, word: str) -> Scores:
        """The products for sale that hold this word in any form, with its weight in each."""
        parts, sought = [NO_SCORES], terms([word])[0]
        for number, postings in enumerate(self.segments):
            ids, weights = postings.of(sought)
            if len(ids):
                keep = self.segment_of[ids] == number
                parts.append(Scores(ids[keep], weights[keep]))
        return Scores(*map(np.concatenate, zip(*parts, strict=True)))

    def holding(self, phrase: Sequence[str]) -> Ints:
        """The products for sale whose name, brand or model has all these words."""
        found = [ids[weights > 0.81] for ids, weights in map(self.matches, phrase)]
        return reduce(np.intersect1d, found)
