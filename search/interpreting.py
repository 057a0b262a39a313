"""Every way to read a query's words, and how well each product matches each word."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np

from core.arrays import Array, Ints
from search.index import Index, inverse_frequency
from search.respelling import MOST_EDITS, guesses
from search.spelling import SHORTEST_ENDING
from search.synonyms import Thesaurus
from search.typed import Typed
from search.units import UNITS
from search.words import hashed, is_number, is_unspaced, paired

_LONGEST_WORD = 30
_SHORTEST_PART = 2
_SHORTEST_MODIFIER = 3
_MOST_COMPOUNDS = 12
_MOST_TITLES_READ = 1000
_MANY_WORDS = 7
_MOST_RESPELLED = 6
_CLOSE_GUESS = 1.5
# A long word in fewer products than this is taken for a seller's typo, if a near one is in
# `_FAR_COMMONER` times as many.
_RARE = 3
_FAR_COMMONER = 20
_LONG = 8  # letters
_LONG_IN_PROSE = 5
# What a reading counts for, the word itself counting 1.
_SYNONYM_SHARE = 0.95
_JOINED_SHARE = 0.8
_SPLIT_SHARE = 0.8
_COMPOUND_SHARE = 0.5
_DOUBTED_SHARE = 0.8


class Interpretation:
    def __init__(self, index: Index, typed: Typed, thesaurus: Thesaurus, *, exact: bool) -> None:
        self.index, self.typed, self.words = index, typed, typed.words
        self._thesaurus = thesaurus
        self.terms = index.terms(self.words)
        self.is_number = np.array([is_number(word) for word in self.words], bool)
        self.is_unit = np.array([word in UNITS for word in self.words], bool)
        self.is_unit &= np.append(False, self.is_number)[:-1]
        # By word, then by product id: the weight of its best reading there, in a byte.
        self.weights = np.zeros((len(self.words), len(index.segment_of)), np.uint8)
        # By word: what it may stand as in a title.
        self.read_as: list[list[str]] = [[] for _ in self.words]
        # By product id, for each run of words that belong together: whether they are.
        self.bonds: list[Array] = []
        # The runs of words that are a code, each with the products that have it.
        self.codes: list[tuple[range, Ints]] = []
        # The same for synonyms. A product with a run's code or synonym needs no bond within it.
        self._synonyms: list[tuple[range, Ints]] = []
        self.is_code = False  # the whole query
        self.corrections: dict[str, str] = {}
        # By word: how far its best guess is from what was typed.
        self.doubts = np.zeros(len(self.words))

        for at, word in enumerate(self.words):
            self._read([at], [word], *index.postings(self.terms[at]))
        self._read_joined()
        self._read_synonyms(self.words)
        self._read_codes()
        self._bind_neighbours()
        self._read_loosely(exact=exact)
        # By word, how many products have it; and the positions of those that any has.
        self.counts = np.array([self._count(at) for at in range(len(self.words))], int)
        self.known = np.flatnonzero(self.counts)

    def _count(self, at: int) -> int:
        return int(np.count_nonzero(self.weights[at]))

    def _read(
        self, span: Iterable[int], words: Sequence[str], ids: Ints, marks: Ints, share: float = 1
    ) -> None:
        if not len(ids):
            return
        weights = marks.astype(np.uint8)
        if share < 1:
            weights = np.ceil(weights * np.float32(share)).astype(np.uint8)
        for at in span:
            row = self.weights[at]
            row[ids] = np.maximum(row[ids], weights) if self.read_as[at] else weights
            self.read_as[at] += words or [self.words[at]]

    def _read_joined(self) -> None:
        for span, word in self.typed.joined():
            if (term := self.index.terms([word])[0]) not in self.terms:  # "vitamin e" stems back
                self._read(span, [word], *self.index.postings(term), share=_JOINED_SHARE)

    def _read_synonyms(self, words: Sequence[str], first: int = 0) -> None:
        for run, phrase in self._thesaurus.alternatives(words):
            span = range(first + run.start, first + run.stop)
            ids, weights = self.index.common(self.index.terms(phrase))
            self._read(span, phrase, ids, weights, share=_SYNONYM_SHARE)
            self._synonyms.append((span, ids))

    def _read_codes(self) -> None:
        """The longest first. One typed without spaces may also be part of a longer code."""
        index, taken = self.index, set[int]()
        runs = sorted(self.typed.codes(), key=lambda run: -len(run[1]))
        terms = hashed(code for _, code, _ in runs)
        sizes = index.sizes(terms)
        for (span, code, is_solid), term, size in zip(runs, terms, sizes.tolist(), strict=True):
            if not (size or is_solid) or not taken.isdisjoint(span):
                continue
            ids, marks = index.postings(term)
            own = self.terms[span.start : span.stop]
            in_order, _ = index.common(paired(own[:-1], own[1:]))
            if len(ids) or (is_solid and len(in_order)):
                taken.update(span)
                self._read(span, [], ids, marks)
                self.codes.append((span, ids))
                if not is_solid and _may_be_words(self.words[span.start : span.stop]):
                    continue
                self.is_code |= len(span) == len(self.words)
                if len(span) > 1 or code != self.words[span.start]:
                    self._bind(span, in_order)

    def _bind_neighbours(self) -> None:
        """A number and its unit; and a character of an unspaced script with one beside it."""
        pairs = paired(self.terms[:-1], self.terms[1:])
        beside: dict[int, list[Ints]] = {}
        for at, (word, following) in enumerate(pairwise(self.words)):
            if self.is_unit[at + 1]:
                self._bind(range(at, at + 2), self.index.postings(pairs[at])[0])
            elif is_unspaced(word) and is_unspaced(following):
                ids, _ = self.index.postings(pairs[at])
                beside.setdefault(at, []).append(ids)
                beside[at + 1] = [ids]
        for at, holders in beside.items():
            self._bind(range(at, at + 1), *holders)

    def _bind(self, span: range, *holders: Ints) -> None:
        others = [ids for run, ids in (*self.codes, *self._synonyms) if set(run) & set(span)]
        if any(map(len, (*holders, *others))):
            self.bonds.append(bond := np.zeros(self.weights.shape[1], bool))
            for ids in (*holders, *others):
                bond[ids] = True

    def _read_loosely(self, *, exact: bool) -> None:
        plain = [at for at, word in enumerate(self.words) if _is_plain(word)]
        # A pasted title says enough without its words' other readings, which take time.
        for at in [at for at in plain if len(plain) <= _MANY_WORDS or not self.read_as[at]]:
            self._read_split(at, anywhere=False)
            self._read_compounds(at, any_start=False)
        sure = {at for span, _ in self.codes for at in span} | set(np.flatnonzero(self.is_unit))
        doubted = [at for at in plain if at not in sure and self._count(at) < _RARE]
        for at in doubted[:_MOST_RESPELLED]:
            self._guess(at, exact=exact)
            if not self.read_as[at]:
                self._read_split(at, anywhere=True)
                self._read_compounds(at, any_start=True)

    def _read_split(self, at: int, *, anywhere: bool) -> None:
        """As two words side by side in a title, so that "carpet" is not "pet seat for a car"."""
        index, word = self.index, self.words[at]
        shortest = _SHORTEST_MODIFIER if anywhere else 1
        cuts = range(shortest, len(word) - max(shortest, _SHORTEST_PART) + 1)
        halves = [(word[:cut], word[cut:]) for cut in cuts]
        terms = index.terms(list(chain.from_iterable(halves)))
        sizes, terms = index.sizes(terms).reshape(-1, 2).min(axis=1), terms.reshape(-1, 2)
        for cut in np.argsort(-sizes)[: min(2, np.count_nonzero(sizes))].tolist():
            ids, weights = index.common(terms[cut], named=not anywhere)
            if len(ids) and not anywhere:
                kept = _side_by_side(index, ids, terms[cut])
                ids, weights = ids[kept], weights[kept]
            self._read([at], halves[cut], ids, weights, share=_SPLIT_SHARE)

    def _read_compounds(self, at: int, *, any_start: bool) -> None:
        """As the end of a word whose start is a word too: smart|watch, but not por|table."""
        index, word = self.index, self.words[at]
        if len(word) < SHORTEST_ENDING:
            return
        endings = {word, f"{word}s", f"{word}es", word.removesuffix("s"), word.removesuffix("es")}
        found = {
            compound: compound.removesuffix(ending)
            for ending in sorted(endings)
            if len(ending) >= SHORTEST_ENDING
            and (ending == word or index.terms([ending])[0] == self.terms[at])
            for postings in index.segments
            for compound in postings.speller.ending(ending)
            if len(compound) >= len(ending) + _SHORTEST_MODIFIER
        }
        if not found:
            return
        compounds, terms = list(found), index.terms(list(found))
        sizes = index.sizes(terms)
        if not any_start:
            sizes *= index.sizes(index.terms(list(found.values()))) > 0
        _, firsts = np.unique(terms, return_index=True)
        for number in firsts[np.argsort(-sizes[firsts])[:_MOST_COMPOUNDS]].tolist():
            if sizes[number]:
                ids, marks = index.postings(terms[number])
                self._read([at], [compounds[number]], ids, marks, share=_COMPOUND_SHARE)

    def _guess(self, at: int, *, exact: bool) -> None:
        index, word, count = self.index, self.words[at], self._count(at)
        if count:
            is_in_prose = self.weights[at].max() <= index.settings.most_in_prose
            if len(word) < (_LONG_IN_PROSE if is_in_prose else _LONG):
                return
        context = [
            (self.weights[other], float(inverse_frequency(self._count(other), index.products)))
            for other in range(len(self.words))
            if other != at and self.read_as[other]
        ]
        found = guesses(
            index,
            word,
            context,
            edits=0 if exact else 1 if count else MOST_EDITS,
            fewest_products=max(1, count * _FAR_COMMONER),
        )
        if not found:
            return
        best = found[0]
        self.doubts[at] = 0 if count else best.cost
        if not best.is_completion:
            self.corrections[self.typed.original(at)] = best.word
        for guess in found:
            gap = best.likelihood - guess.likelihood
            if guess.is_completion if best.is_completion else gap < _CLOSE_GUESS:
                share = max(0.5, math.exp(-gap / 2)) * (_DOUBTED_SHARE if count else 1)
                ids, marks = index.postings(index.terms([guess.word])[0])
                self._read([at], [guess.word], ids, marks, share=share)
        self._read_synonyms([best.word], at)


def _may_be_words(parts: Sequence[str]) -> bool:
    """One seller's "LED60" does not make a code of "led 60"."""
    letters = [part for part in parts if not is_number(part)]
    return bool(letters) and (len(parts) < 3 or max(map(len, letters)) > 3)


def _side_by_side(index: Index, ids: Ints, two_terms: Ints) -> Ints:
    """Which of these have the two so in their title. Of very many, all do if most of a part do."""
    found = index.in_a_row(ids[:_MOST_TITLES_READ], two_terms, flags=0)
    return np.flatnonzero(np.append(found, np.full(len(ids) - len(found), found.mean() > 0.5)))


def _is_plain(word: str) -> bool:
    return 2 < len(word) <= _LONGEST_WORD and not is_number(word)
