"""Which of the catalog's words could come next in a query, judged from the index alone."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from string import digits
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.arrays import Ints, best_first
from search.index import Index
from search.marks import IN_TITLE, KIND, NAMED, STEM, stem_marks
from search.postings import Postings
from search.words import hashed, paired

# Samples keep the time the same however common the words are.
_TITLES_READ = 600
_HOLDERS_READ = 1500
_EXAMPLES = 3
_NEXT_WEIGHT = 4
_NOUN_WEIGHT = 2
_SHORTEST_MISTYPED = 4
_MOST_STARTS = 3
_MOST_CODES = 20
_MOST_DIGITS_ADDED = 3

# By segment, then by their first two letters: the terms of its spellings.
_known_terms: WeakKeyDictionary[Postings, dict[str, Ints]] = WeakKeyDictionary()


class Lead(NamedTuple):
    """A word that names some products which also match the words before it."""

    stem: int  # as titles are marked
    examples: list[int]
    is_next: bool  # whether a title has it right after the word before
    term: np.uint64 | None = None


class Context:
    """The products that match all the finished words of a query."""

    def __init__(self, index: Index, terms: Ints) -> None:
        self._index, self._terms = index, terms
        self.ids, _ = index.common(terms)
        self._sample = _spread(self.ids, _TITLES_READ)
        titles = index.titles(self._sample)
        self._stems = np.where(titles & IN_TITLE, titles & STEM, 0)
        self._nouns = titles[titles & KIND > 0] & STEM
        # What stands right after the query's last word, and in which of these titles.
        last = stem_marks(terms[-1:])
        self._rows, columns = np.nonzero(np.isin(self._stems[:, :-1], last))
        self._next = self._stems[self._rows, columns + 1]

    def then(self, term: np.uint64) -> "Context":
        return Context(self._index, np.append(self._terms, term))

    def finishing(self, start: str, count: int) -> list[Lead]:
        """Words that start so. The commonest come first, above all those that titles have next,
        and those that say what a thing is."""
        if len(self._terms) and not len(self.ids):
            return []
        terms = np.setdiff1d(_terms_starting(self._index, start), self._terms)
        sizes, stems = self._index.sizes(terms), stem_marks(terms)
        anywhere, next_ = _counts(stems, self._stems[self._stems > 0]), _counts(stems, self._next)
        promise = anywhere + _NEXT_WEIGHT * next_ + sizes / (sizes.max(initial=0) + 1)
        promise += _NOUN_WEIGHT * (as_noun := _counts(stems, self._nouns))
        # What was typed may be finished already, as "vitamin c" is.
        promise[(terms == self._index.terms([start])) & (next_ > 0)] += promise.max(initial=0)
        matches = np.full(len(self._index.segment_of), not len(self._terms))
        matches[self.ids] = True
        sampled = len(self.ids) / max(len(self._sample), 1)

        weighed = []
        for at in best_first(promise, count).tolist():
            # Each sample can miss what the other finds.
            if anywhere[at]:
                ids = self._sample[np.flatnonzero(self._stems == stems[at]) // self._stems.shape[1]]
                weight = promise[at] * sampled
            else:
                ids, marks = self._index.postings(terms[at], most=_HOLDERS_READ)
                # If only their category says it, any title can show how it is written.
                ids = ids[(marks & NAMED > 0) & (matches[ids] | (as_noun[at] > 0))]
                unsampled = len(ids) * max(sizes[at] // _HOLDERS_READ, 1)
                weight = promise[at] * sampled if as_noun[at] else unsampled
            if len(ids):
                weighed.append(
                    (weight, Lead(int(stems[at]), _examples(ids), bool(next_[at]), terms[at]))
                )
        return [lead for _, lead in sorted(weighed, key=lambda pair: -pair[0])]

    def following(self, count: int) -> list[Lead]:
        """Words that titles have right after the last one, the commonest first."""
        is_new = (self._next > 0) & ~np.isin(self._next, stem_marks(self._terms))
        stems, counts = np.unique(self._next[is_new], return_counts=True)
        return [
            Lead(stem, _examples(self._sample[self._rows[self._next == stem]]), is_next=True)
            for stem in stems[best_first(counts.astype(float), count)].tolist()
        ]


def meant_starts(index: Index, start: str) -> list[str]:
    """If no word starts so: the starts one slip away, those of the most products first."""
    if len(start) < _SHORTEST_MISTYPED or len(_terms_starting(index, start)):
        return []
    sizes = Counter[str]()
    for postings in index.segments:
        span = _starting(postings.spellings, start[0])
        words = postings.spellings[span.start : span.stop]
        for length in range(max(len(start) - 1, _SHORTEST_MISTYPED), len(start) + 2):
            starts = {word[:length] for word in words}
            found = process.extract(start, starts, scorer=OSA.distance, score_cutoff=1, limit=None)
            sizes.update({near: 0 for near, *_ in found})
    for near in sizes:
        sizes[near] = int(index.sizes(_terms_starting(index, near)).sum())
    return sorted(sizes, key=lambda near: (-sizes[near], near))[:_MOST_STARTS]


def continuing_code(index: Index, letters: str, number: str, among: Ints | None) -> list[int]:
    """Some products that have these letters and then a number that starts so.

    Codes are stored as hashes, so each way to go on is tried.
    """
    pairs = paired(index.terms([letters]), _numbers_starting(number))
    held = pairs[np.flatnonzero(index.sizes(pairs))[:_MOST_CODES]]
    holders = [index.postings(pair, most=_HOLDERS_READ)[0] for pair in held]
    if among is not None:
        holders = [ids[np.isin(ids, among, kind="table")] for ids in holders]
    return [id_ for ids in holders for id_ in _examples(ids)][:_MOST_CODES]


@lru_cache(maxsize=200)
def _numbers_starting(start: str) -> Ints:
    ends = (product(digits, repeat=added) for added in range(_MOST_DIGITS_ADDED + 1))
    return hashed(start + "".join(end) for each in ends for end in each)


def _counts(stems: Ints, among: Ints) -> Ints:
    ordered = np.sort(among)
    return ordered.searchsorted(stems, "right") - ordered.searchsorted(stems)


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
