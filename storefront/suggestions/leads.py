"""Which of the catalog's words could come next in a query, judged from the index alone."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from search.marks import IN_TITLE, NAMED, STEM, stem_marks

from core.arrays import Array, Ints, best_first
from search.index import Index
from search.postings import Postings

# Samples keep the time the same however common the words are.
_TITLES_READ = 600
_HOLDERS_READ = 1500
_EXAMPLES = 3

# By segment, then by their first two letters: the terms of its spellings.
_known_terms: WeakKeyDictionary[Postings, dict[str, Ints]] = WeakKeyDictionary()


class Lead(NamedTuple):
    """A word that names some products which also match the words before it."""

    stem: int  # as titles are marked
    products: float  # roughly how many
    examples: list[int]
    term: np.uint64 | None = None


class Context:
    """The products that match all the finished words of a query."""

    def __init__(self, index: Index, terms: Ints) -> None:
        self._index, self._terms = index, terms
        self.ids, _ = index.common(terms)
        self._sample = _spread(self.ids, _TITLES_READ)
        titles = index.titles(self._sample)
        self._stems = np.where(titles & IN_TITLE, titles & STEM, 0)

    def then(self, term: np.uint64) -> "Context":
        return Context(self._index, np.append(self._terms, term))

    def finishing(self, start: str, count: int) -> list[Lead]:
        """Words that start so, the commonest first."""
        if len(self._terms) and not len(self.ids):
            return []
        terms = np.setdiff1d(_terms_starting(self._index, start), self._terms)
        sizes, stems = self._index.sizes(terms), stem_marks(terms)
        seen = np.sort(self._stems[self._stems > 0])
        in_titles = seen.searchsorted(stems, "right") - seen.searchsorted(stems)
        promise = in_titles + sizes / (sizes.max(initial=0) + 1)
        matches = np.full(len(self._index.segment_of), not len(self._terms))
        matches[self.ids] = True
        leads = [
            self._lead(terms[at], int(stems[at]), int(sizes[at]), matches)
            for at in best_first(promise, 2 * count).tolist()
        ]
        return sorted((each for each in leads if each.examples), key=lambda each: -each.products)[
            :count
        ]

    def following(self, count: int) -> list[Lead]:
        """Words that titles have right after the last one, the commonest first."""
        own = stem_marks(self._terms)
        rows, columns = np.nonzero(self._stems[:, :-1] == (own[-1] if len(own) else 0))
        after = self._stems[rows, columns + 1]
        stems, counts = np.unique(after[(after > 0) & ~np.isin(after, own)], return_counts=True)
        return [
            Lead(int(stems[at]), counts[at], _examples(self._sample[rows[after == stems[at]]]))
            for at in best_first(counts, count).tolist()
        ]

    def _lead(self, term: np.uint64, stem: int, size: int, matches: Array) -> Lead:
        titled = self._sample[(self._stems == stem).any(axis=1)]
        ids, marks = self._index.postings(term, most=_HOLDERS_READ)
        named = ids[(marks & NAMED > 0) & matches[ids]]
        # Each sample can miss what the other finds.
        products = max(
            len(titled) * len(self.ids) / max(len(self._sample), 1),
            len(named) * max(size // _HOLDERS_READ, 1),
        )
        return Lead(stem, products, _examples(titled if len(titled) else named), term)


def _terms_starting(index: Index, start: str) -> Ints:
    found = []
    for postings in index.segments:
        spellings, known, key = postings.spellings, _known_terms.setdefault(postings, {}), start[:2]
        wide, narrow = _starting(spellings, key), _starting(spellings, start)
        if narrow:
            if key not in known:
                known[key] = index.terms(spellings[wide.start : wide.stop])
            found.append(known[key][narrow.start - wide.start : narrow.stop - wide.start])
    return np.concatenate([index.terms([]), *found])


def _starting(ascending: Sequence[str], start: str) -> range:
    return range(bisect_left(ascending, start), bisect_left(ascending, f"{start}\U0010ffff"))


def _spread(ids: Ints, most: int) -> Ints:
    return ids[:: len(ids) // most + 1] if len(ids) > most else ids


def _examples(ids: Ints) -> list[int]:
    return [int(each) for each in _spread(ids, _EXAMPLES)]
