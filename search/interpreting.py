"""Every way to read a query's words, and how well each product matches each word."""

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import chain, pairwise

import numpy as np

from core.arrays import Array, Ints, Mask
from search.codes import is_distinctive, sku_keys
from search.index import NOTHING, Index, inverse_frequency, numbers_beside
from search.languages import language_of
from search.marks import CATEGORY_NOUN, TITLE_NOUN
from search.respelling import MOST_EDITS, costs_among, guesses
from search.spelling import SHORTEST_ENDING
from search.synonyms import Thesaurus
from search.typed import Typed
from search.units import UNITS
from search.words import as_fragments, hashed, is_number, is_unspaced, paired

_LONGEST_WORD = 30
_SHORTEST_PART = 2
_SHORTEST_MODIFIER = 3
_MOST_COMPOUNDS = 12
_MOST_TITLES_READ = 1000
_MANY_WORDS = 7
_MOST_RESPELLED = 6
_LONGEST_IN_A_CODE = 3  # letters in a row; more may be a word that lacks its space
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
_SKU_AMONG_WORDS_SHARE = 0.6
_DOUBTED_SHARE = 0.8


class Interpretation:
    def __init__(self, index: Index, typed: Typed, thesaurus: Thesaurus, *, exact: bool) -> None:
        self.index, self.typed, self.words = index, typed, typed.words
        self._thesaurus, self._language = thesaurus, language_of(index.settings.language)
        self.terms = index.terms(self.words)
        self.is_number = np.array([is_number(word) for word in self.words], bool)
        self.is_unit = np.array([word in UNITS for word in self.words], bool)
        self.is_unit &= np.append(False, self.is_number)[:-1]
        # By word, then by product id: the weight of its best reading there, in a byte.
        self.weights = np.zeros((len(self.words), len(index.segment_of)), np.uint8)
        # By word: what it may stand as in a title.
        self.read_as: list[list[str]] = [[] for _ in self.words]
        # By word: the holders of each of its readings, with their marks.
        self._readings: list[list[tuple[Ints, Ints]]] = [[] for _ in self.words]
        # By product id, for each run of words that belong together: whether they are.
        self.bonds: list[Array] = []
        # The runs of words that are a code, each with the products that have it.
        self.codes: list[tuple[range, Ints]] = []
        # The same for synonyms. A product with a run's code or synonym needs no bond within it.
        self._synonyms: list[tuple[range, Ints]] = []
        self.is_code = False  # the whole query
        # The runs that can only be a code, though no product need have it.
        self._opaque: list[range] = []
        self.corrections: dict[str, str] = {}
        # By word: how far its best guess is from what was typed.
        self.doubts = np.zeros(len(self.words))

        for at, word in enumerate(self.words):
            self._read([at], [word], *index.postings(self.terms[at]))
        self._read_fragments()
        self._read_joined()
        self._read_synonyms(self.words)
        self._read_codes()
        self._read_whole_sku()
        self._bind_neighbours()
        self._read_loosely(exact=exact)
        # By word, how many products have it; and the positions of those that any has.
        self.counts = np.array([self._count(at) for at in range(len(self.words))], int)
        self.known = np.flatnonzero(self.counts)
        # Those of them that are neither numbers nor units.
        self.plain: list[int] = self.known[~(self.is_number | self.is_unit)[self.known]].tolist()

    @property
    def is_opaque(self) -> bool:
        """Whether the whole query can only be a code."""
        return range(len(self.words)) in self._opaque

    def marked(self, at: int, flag: int, ids: Ints) -> Mask:
        """Whether each of these products has a reading of this word with this flag."""
        has_it = np.zeros(self.weights.shape[1], bool)
        for holders, marks in self._readings[at]:
            has_it[holders.compress(marks & flag > 0)] = True
        return has_it.take(ids)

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
            if marks.dtype == np.uint32:  # not bare weights
                self._readings[at].append((ids, marks))

    def _read_fragments(self) -> None:
        """The "hp" of HP-8368G counts only beside a number that the product has too."""
        for at, term in enumerate(as_fragments(self.terms)):
            if numbers := numbers_beside(self.words, at):
                ids, marks = self.index.postings(term)
                kept = np.any([self.weights[number].take(ids) for number in numbers], axis=0)
                self._read([at], [], ids[kept], marks[kept])

    def _read_joined(self) -> None:
        for span, word in self.typed.joined():
            if (term := self.index.terms([word])[0]) not in self.terms:  # "vitamin e" stems back
                self._read(span, [word], *self.index.postings(term), share=_JOINED_SHARE)

    def _read_synonyms(self, words: Sequence[str], *, around: int | None = None) -> None:
        for span, phrase in self._thesaurus.alternatives(words):
            if around is None or around in span:
                terms = self.index.terms(phrase)
                ids, marks = (
                    self.index.common(terms) if terms[1:].size else self.index.postings(terms[0])
                )
                self._read(span, phrase, ids, marks, share=_SYNONYM_SHARE)
                self._synonyms.append((span, ids))

    def _read_synonyms_of(self, word: str, at: int) -> None:
        self._read_synonyms([*self.words[:at], word, *self.words[at + 1 :]], around=at)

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
            is_held = len(ids) or (is_solid and len(in_order))
            parts = self.words[span.start : span.stop]
            if is_solid and is_distinctive(code) and self._is_opaque(span):
                self._opaque.append(span)
            # A shop's own numbers must not come between a shopper and ordinary words.
            of_sku, sku_marks = self._with_sku(sku_keys(code)[-1:] if is_solid else [])
            if len(of_sku) and not (is_held or self._has_all(span)):
                ids, marks = np.append(ids, of_sku), np.append(marks, sku_marks)
                self._opaque += [run for run, _, solid in runs if solid and span.start in run]
            elif is_distinctive(code) and not code.isdigit():
                self._read(span, [], of_sku, sku_marks, share=_SKU_AMONG_WORDS_SHARE)
            if len(ids) or is_held:
                taken.update(span)
                self._read(span, [], ids, marks)
                self.codes.append((span, ids))
                if not is_solid and _may_be_words(parts):
                    continue
                self.is_code |= len(span) == len(self.words)
                if len(span) > 1 or code != self.words[span.start]:
                    self._bind(span, in_order)

    def _is_opaque(self, span: range) -> bool:
        """As "OA-7312S", and not "lamp100w" or "8gb256gb"."""
        letters = [self.words[at] for at in span if not (self.is_number[at] or self.is_unit[at])]
        has_long_number = any(len(self.words[at]) > 2 and self.words[at].isdigit() for at in span)
        return has_long_number and 0 < max(map(len, letters), default=0) <= _LONGEST_IN_A_CODE

    def _read_whole_sku(self) -> None:
        """One of any shape, as "1042" or "TEE-RED-M", unless a product has the query as words."""
        span = range(len(self.words))
        ids, marks = self._with_sku(self.typed.sku())
        if span and len(ids) and not self._has_all(span):
            self._read(span, [], ids, marks)
            self.codes.append((span, ids))
            self.bonds.clear()
            self.is_code = True

    def _with_sku(self, key: Sequence[str]) -> tuple[Ints, Ints]:
        return self.index.postings(hashed(key)[0]) if key else NOTHING

    def _has_all(self, span: range) -> bool:
        return bool(reduce(np.minimum, self.weights[span.start : span.stop]).any())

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
        sure.update(*self._opaque)
        doubted = [at for at in plain if at not in sure and self._count(at) < _RARE]
        for at in doubted[:_MOST_RESPELLED]:
            if self._language.joins_nouns:
                self._read_compounds(at, any_start=True)
                if self._count(at) > len(self.index.postings(self.terms[at])[0]):
                    continue
            self._guess(at, exact=exact)
            if not self.read_as[at]:
                self._read_split(at, anywhere=True)
                self._read_compounds(at, any_start=True)
            if not self.read_as[at] and not exact:
                self._guess_two_words(at)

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
        endings = {word}
        for plural in self._language.plural_endings:
            endings |= {word + plural, word.removesuffix(plural)}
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
        is_doubtful = any_start and not self._language.joins_nouns
        _, firsts = np.unique(terms, return_index=True)
        for number in firsts[np.argsort(-sizes[firsts])[:_MOST_COMPOUNDS]].tolist():
            if sizes[number]:
                ids, marks = index.postings(terms[number])
                if is_doubtful and not (marks & (TITLE_NOUN | CATEGORY_NOUN)).any():
                    continue  # a name that happens to end so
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
        edits = 0 if exact else 1 if count else MOST_EDITS
        fewest = max(1, count * _FAR_COMMONER)
        found = guesses(index, word, context, edits=edits, fewest_products=fewest)
        if not count and self._guess_synonym(at, edits, found[0].cost if found else math.inf):
            return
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
        self._read_synonyms_of(best.word, at)

    def _guess_two_words(self, at: int) -> None:
        """A space is missing, and one of the two has a typo: "lightsesnor"."""
        index, word = self.index, self.words[at]
        cuts = range(SHORTEST_ENDING, len(word) - SHORTEST_ENDING + 1)
        halves = [half for cut in cuts for half in (word[:cut], word[cut:])]
        known = np.flatnonzero(index.sizes(index.terms(halves))).tolist()
        for sure in sorted(known, key=lambda half: -len(halves[half]))[:2]:
            for guess in guesses(index, halves[sure ^ 1], [], edits=1, fewest_products=1)[:2]:
                two = [guess.word, halves[sure]] if sure % 2 else [halves[sure], guess.word]
                ids, weights = index.common(terms := index.terms(two), named=True)
                if len(ids) and len(kept := _side_by_side(index, ids, terms)):
                    self._read([at], two, ids[kept], weights[kept], share=_SPLIT_SHARE)
                    self.corrections[self.typed.original(at)] = " ".join(two)
                    return

    def _guess_synonym(self, at: int, edits: int, cost_to_beat: float) -> bool:
        """The operator's words are forgiven as the catalog's are."""
        word = self.words[at]
        costs = (
            costs_among([self._thesaurus.speller], word, edits) if self._thesaurus.synonyms else {}
        )
        for cost, near in sorted((cost, near) for near, cost in costs.items())[:_MOST_RESPELLED]:
            if cost >= cost_to_beat:
                break
            self._read_synonyms_of(near, at)
            if self.read_as[at]:
                self._read([at], [near], *self.index.postings(self.index.terms([near])[0]))
                if not near.startswith(word):
                    self.corrections[self.typed.original(at)] = near
                return True
        return False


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
