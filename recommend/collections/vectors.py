"""Products as TF-IDF vectors, from the search index. For training only."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from core.arrays import Array, Floats, Ints
from search.index import Index, inverse_frequency
from search.marks import TITLE_NOUN, WORD
from search.merging import slices
from search.similarity import word_weights
from search.units import UNITS

_MOST_TERMS = 15_000
_SMALL_NUMBERS = 1000


@dataclass(frozen=True, eq=False)
class Vocabulary:
    terms: Ints  # ascending
    weights: Floats

    @classmethod
    def of(cls, index: Index, ids: Ints, groups: int) -> "Vocabulary":
        """The commonest words that some of these products share, and others lack."""
        terms, holders = _holders(index, ids, WORD)
        measures = index.terms([*UNITS, *map(str, range(_SMALL_NUMBERS))])
        kept = np.flatnonzero((holders > 1) & (holders < len(ids)) & ~np.isin(terms, measures))
        kept = np.sort(kept[np.argsort(-holders[kept], kind="stable")[:_MOST_TERMS]])
        # A word too rare to fill a group is no better a guide to one: products would sort by brand.
        rarity = inverse_frequency(holders[kept].clip(min=len(ids) / groups), len(ids))
        # A word that mostly says what the thing is, as "kettle" does, counts up to twice.
        as_noun = _holders(index, ids, TITLE_NOUN)[1][kept] / holders[kept]
        return cls(terms[kept], (rarity * (1 + as_noun**2)).astype(np.float32))

    def vectors(self, index: Index, ids: Ints) -> Any:
        """A row of length one for each of these ascending ids; empty if it has no known word."""
        rows, columns, values = [], [], []
        for terms, weights in _weights(index, ids):
            is_known = np.isin(terms, self.terms)
            entries = weights[is_known].tocoo()
            columns.append(self.terms.searchsorted(terms[is_known]).astype(np.int32)[entries.row])
            rows.append(entries.col)
            values.append(entries.data * self.weights[columns[-1]])
        places = np.concatenate(rows), np.concatenate(columns)
        shape = len(index.segment_of), len(self.terms)
        return normalize(sparse.csr_matrix((np.concatenate(values), places), shape)[ids])


def _holders(index: Index, ids: Ints, flag: int) -> tuple[Ints, Array]:
    """Every term, and how many of these products have it with this flag."""
    found = [(terms, np.diff(weights.indptr)) for terms, weights in _weights(index, ids, flag)]
    terms, counts = map(np.concatenate, zip(*found, strict=True))
    distinct, at = np.unique(terms, return_inverse=True)
    return distinct, np.bincount(at, counts, len(distinct))


def _weights(index: Index, ids: Ints, flag: int = WORD) -> Iterator[tuple[Ints, Any]]:
    """Some terms at a time, with their weights in these products."""
    segment_of = index.among(ids).segment_of
    for number, postings in enumerate(index.segments):
        for part in slices(postings, segment_of == number):
            yield part.terms, word_weights(part, len(segment_of), flag)
