"""The words of many texts at once: what `words` gives, as numbers, and several times faster."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice
from struct import Struct

import numpy as np

from core.arrays import Array, Ints, Mask
from search.codes import fragments
from search.languages import Language
from search.neighbours import spans
from search.units import UNITS
from search.words import (
    AFTER_NUMBERS,
    TIMES,
    is_number,
    is_unspaced,
    meaning,
    pieces,
    raw_words,
    terms,
)

_DROPPED = -1


class Lexicon:
    """Each piece of text, and each word, is analysed only the first time that it is met."""

    def __init__(self, language: Language) -> None:
        self.language = language
        # Numbered as they come. A piece's number is packed, as bytes are the quickest to gather.
        self._pieces: dict[bytes, bytes] = defaultdict(map(Struct("i").pack, count()).__next__)
        self._raw_words: dict[str, int] = defaultdict(count().__next__)
        self._words: dict[str, int] = defaultdict(count().__next__, {"": _DROPPED})
        # The raw words of each piece.
        self._piece_starts = np.zeros(1, np.int32)
        self._piece_words = np.zeros(0, np.int32)
        self._is_fragment = np.zeros(0, bool)
        # By raw word: the word it means, alone and after a number.
        self._meanings = np.zeros((2, 0), np.int32)
        # By word.
        self.words: list[str] = []
        self.terms = terms([])
        self.forms = np.zeros(0, np.uint32)
        self.is_number = np.zeros(0, bool)
        self.is_unspaced = np.zeros(0, bool)
        self.is_unit = np.zeros(0, bool)

    def __len__(self) -> int:
        return len(self._pieces)

    def read(self, texts: Iterable[str]) -> tuple[Ints, Ints, Mask]:
        """Of each word in these tidied texts: its number, that of its text, and whether it is
        only a fragment of a code."""
        number_of = self._pieces.__getitem__
        packed = [b"".join(map(number_of, pieces(text))) if text else b"" for text in texts]
        self._learn()
        found = np.frombuffer(b"".join(packed), np.int32)
        starts = self._piece_starts[found]
        lengths = self._piece_starts[found + 1] - starts
        at = spans(starts, lengths)
        raw = self._piece_words[at]
        sizes = np.fromiter(map(len, packed), np.int32) // found.itemsize
        places = np.arange(len(packed), dtype=np.int32).repeat(sizes).repeat(lengths)

        words = self._meanings[0][raw]
        after_number = self._after_numbers(raw, places)
        words[after_number] = self._meanings[1][raw[after_number]]
        kept = words != _DROPPED
        return words[kept], places[kept], self._is_fragment.take(at)[kept]

    def _after_numbers(self, raw: Ints, places: Ints) -> Ints:
        """The positions that follow a number in the same text, with at most TIMES between."""
        times = self._raw_words.get(TIMES, -1)
        is_raw_number = np.append(self.is_number, False)[self._meanings[0]]  # the last is _DROPPED
        found, before = [], np.flatnonzero(is_raw_number[raw])
        while len(before := before[before + 1 < len(raw)]):
            found.append(before[places[before] == places[before + 1]] + 1)
            before = found[-1][raw[found[-1]] == times]
        return np.concatenate([before, *found])

    def _learn(self) -> None:
        new_pieces = list(
            map(bytes.decode, islice(self._pieces, len(self._piece_starts) - 1, None))
        )
        by_piece = list(map(raw_words, new_pieces))
        ends = np.fromiter(map(len, by_piece), np.int32).cumsum(dtype=np.int32)
        self._is_fragment = np.append(self._is_fragment, _fragment_flags(new_pieces, by_piece))
        self._piece_starts = np.append(self._piece_starts, ends + self._piece_starts[-1])
        numbers = map(self._raw_words.__getitem__, chain.from_iterable(by_piece))
        self._piece_words = np.append(self._piece_words, np.fromiter(numbers, np.int32))

        new_raw = list(islice(self._raw_words, self._meanings.shape[1], None))
        alone = [self._words[meaning(word, False, self.language)] for word in new_raw]
        after_number = [
            self._words[meaning(word, True, self.language)] if word in AFTER_NUMBERS else number
            for word, number in zip(new_raw, alone, strict=True)
        ]
        self._meanings = np.hstack([self._meanings, np.array([alone, after_number], np.int32)])

        new_words = list(islice(self._words, len(self.words) + 1, None))
        self.words += new_words
        self.terms = np.append(self.terms, terms(new_words, self.language.code))
        self.forms = _extended(self.forms, map(self.language.form, new_words))
        self.is_number = _extended(self.is_number, map(is_number, new_words))
        self.is_unspaced = _extended(self.is_unspaced, map(is_unspaced, new_words))
        self.is_unit = _extended(self.is_unit, map(UNITS.__contains__, new_words))


def _fragment_flags(texts: Sequence[str], by_text: Sequence[Sequence[str]]) -> Mask:
    found, start = [], 0
    for text, raw in zip(texts, by_text, strict=True):
        if len(raw) > 1:
            found += [start + at for at in fragments(text, raw)]
        start += len(raw)
    flags = np.zeros(start, bool)
    flags[found] = True
    return flags


def _extended(array: Array, values: Iterable[int]) -> Array:
    return np.append(array, np.fromiter(values, array.dtype))
