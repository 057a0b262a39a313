"""Answering a query, forgiving typos and words wrongly joined or split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.arrays import Floats
from search.index import Index, inverse_frequency
from search.neighbours import NO_SCORES, Scores
from search.synonyms import Synonyms
from search.words import stem, words

MAX_QUERY_CHARACTERS = 300
_MAX_WORDS = 24
_LONGEST_WORD = 30
# A word found in fewer products than this may itself be a typo, the shopper's or a seller's.
_RARE = 3
_TWO_EDITS_FROM = 6  # letters
_EDIT_COST = 3.5
_CONTEXT_WEIGHT = 0.7
# Matches that score under this share of the best are noise.
_WEAKEST_SHARE = 0.15


@dataclass(frozen=True)
class Found:
    scores: Scores
    corrections: dict[str, str]
    # The words, as typed, that no product has in any reading.
    unknown: tuple[str, ...] = ()


def find(
    index: Index,
    query: str,
    *,
    exact: bool = False,
    synonyms: Synonyms = (),
    weakest_share: float = _WEAKEST_SHARE,
) -> Found:
    search = _Search(index, words(query[:MAX_QUERY_CHARACTERS])[:_MAX_WORDS])
    ids, values = search.scores()
    keep = values >= weakest_share * values.max(initial=0)
    return Found(Scores(ids[keep], values[keep]), search.corrections)


class _Search:
    def __init__(self, index: Index, query_words: Sequence[str]) -> None:
        self.index = index
        self.words = query_words
        self.matches = cache(index.matches)
        self.corrections: dict[str, str] = {}

    def scores(self) -> Scores:
        scores, covered = np.zeros((2, len(self.index.segment_of)), np.float32)
        whole_query = 0.0
        for position in range(len(self.words)):
            ids, weights = _best_of(list(self._readings(position)))
            if len(ids):
                rarity = self._rarity(len(ids))
                scores[ids] += rarity * weights
                covered[ids] += rarity
                whole_query += rarity
        ids = np.flatnonzero(scores)
        coverage = (covered[ids] / whole_query) ** self.index.settings.coverage_power
        return Scores(ids, scores[ids] * coverage)

    def _rarity(self, matches: int) -> float:
        return float(inverse_frequency(matches, self.index.products))

    def _readings(self, position: int) -> Iterator[Scores]:
        """The products matched by each way to read one word of the query."""
        word = self.words[position]
        own = self.matches(word)
        yield own
        if not word.isalpha() or len(word) > _LONGEST_WORD:
            return
        joined = [
            self.matches("".join(pair))
            for start in (position - 1, position)
            if len(pair := self.words[max(start, 0) : start + 2]) == 2 and "".join(pair).isalpha()
        ]
        yield from joined
        split = self._split(word)
        if len(split.ids) > len(own.ids):
            yield split
        is_explained = any(len(each.ids) >= _RARE for each in (own, split, *joined))
        if len(word) > 2 and not is_explained:
            yield from self._respellings(position, is_known=len(own.ids) > 0)

    def _split(self, word: str) -> Scores:
        """The products that hold both halves, for the commonest way to cut the word in two."""
        best = NO_SCORES
        for cut in range(3, len(word) - 2):
            left = self.matches(word[:cut])
            if len(left.ids) > len(best.ids) and len((right := self.matches(word[cut:])).ids):
                ids, at_left, at_right = np.intersect1d(left.ids, right.ids, True, True)
                if len(ids) > len(best.ids):
                    best = Scores(ids, np.minimum(left.values[at_left], right.values[at_right]))
        return best

    def _respellings(self, position: int, *, is_known: bool) -> Iterator[Scores]:
        """Near words of the catalog, the likeliest being those found with the rest of the query."""
        word = self.words[position]
        edits = 1 if is_known or len(word) < _TWO_EDITS_FROM else 2
        context = self._context(position)
        likelihoods = {}
        for postings in self.index.segments:
            for near, distance, _ in process.extract(
                word, postings.spellings, scorer=OSA.distance, score_cutoff=edits, limit=30
            ):
                ids = self.matches(near).ids
                if len(ids) and stem(near) != stem(word):
                    support = np.logaddexp.reduce(_CONTEXT_WEIGHT * context[ids])
                    same_start = near[0] == word[0]
                    likelihoods[near] = (
                        _CONTEXT_WEIGHT * support - _EDIT_COST * distance + same_start
                    )
        likeliest = sorted(likelihoods, key=lambda near: -likelihoods[near])[:2]
        if likeliest and not is_known:
            self.corrections[word] = likeliest[0]
        for near in likeliest:
            if (gap := likelihoods[likeliest[0]] - likelihoods[near]) < 1:
                yield self.matches(near).times((0.7 if is_known else 1) * np.exp(-gap / 2))

    def _context(self, position: int) -> Floats:
        """How well each product matches the query's other words."""
        context = np.zeros(len(self.index.segment_of), np.float32)
        for word in (*self.words[:position], *self.words[position + 1 :]):
            ids = self.matches(word).ids
            context[ids] += self._rarity(len(ids))
        return context


def _best_of(readings: Sequence[Scores]) -> Scores:
    """Each product once, with its highest weight."""
    readings = [each for each in readings if len(each.ids)]
    if len(readings) < 2:
        return readings[0] if readings else NO_SCORES
    ids, weights = map(np.concatenate, zip(*readings, strict=True))
    order = np.argsort(-weights, kind="stable")
    distinct, first = np.unique(ids[order], return_index=True)
    return Scores(distinct, weights[order][first])
