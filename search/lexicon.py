"""The words of many texts at once: what `words` gives, as numbers, and several times faster."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count, islice
from struct import Struct

import numpy as np

from core.arrays import Ints
from search.neighbours import spans
from search.words import TIMES, is_number, meaning, pieces, raw_words, terms

_DROPPED = -1


class Lexicon:
    """Each piece of text, and each word, is analysed only the first time that it is met."""

    def __init__(self) -> None:
        # Numbered as they come. A piece's number is packed, as bytes are the quickest to gather.
        self._pieces: dict[bytes, bytes] = defaultdict(map(Struct("i").pack, count()).__next__)
        self._raw_words: dict[str, int] = defaultdict(count().__next__)
        self._words: dict[str, int] = defaultdict(count().__next__, {"": _DROPPED})
        # The raw words of each piece.
        self._piece_starts = np.zeros(1, np.int32)
        self._piece_words = np.zeros(0, np.int32)
        # By raw word: whether it is a number, and the word it means, alone and after a number.
        self._is_number = np.zeros(0, bool)
        self._meanings = np.zeros((2, 0), np.int32)
        # By word.
        self.words: list[str] = []
        self.terms = terms([])

    def __len__(self) -> int:
        return len(self._pieces)

    def read(self, texts: Iterable[str]) -> tuple[Ints, Ints]:
        """The number of each word in these texts, and that of its text."""
        number_of = self._pieces.__getitem__
        packed = [b"".join(map(number_of, pieces(text))) if text else b"" for text in texts]
        self._learn()
        found = np.frombuffer(b"".join(packed), np.int32)
        starts = self._piece_starts[found]
        lengths = self._piece_starts[found + 1] - starts
        raw = self._piece_words[spans(starts, lengths)]
        sizes = np.fromiter(map(len, packed), np.int32) // found.itemsize
        places = np.arange(len(packed), dtype=np.int32).repeat(sizes).repeat(lengths)

        words = self._meanings[0][raw]
        after_number = self._after_numbers(raw, places)
        words[after_number] = self._meanings[1][raw[after_number]]
        kept = words != _DROPPED
        return words[kept], places[kept]

    def _after_numbers(self, raw: Ints, places: Ints) -> Ints:
        """The positions that follow a number in the same text, with at most TIMES between."""
        times = self._raw_words.get(TIMES, -1)
        found, before = [], np.flatnonzero(self._is_number[raw])
        while len(before := before[before + 1 < len(raw)]):
            found.append(before[places[before] == places[before + 1]] + 1)
            before = found[-1][raw[found[-1]] == times]
        return np.concatenate([before, *found])

    def _learn(self) -> None:
        new_pieces = islice(self._pieces, len(self._piece_starts) - 1, None)
        by_piece = [raw_words(piece.decode()) for piece in new_pieces]
        ends = np.fromiter(map(len, by_piece), np.int32).cumsum(dtype=np.int32)
        self._piece_starts = np.append(self._piece_starts, ends + self._piece_starts[-1])
        numbers = map(self._raw_words.__getitem__, chain.from_iterable(by_piece))
        self._piece_words = np.append(self._piece_words, np.fromiter(numbers, np.int32))

        new_raw = list(islice(self._raw_words, len(self._is_number), None))
        self._is_number = np.append(self._is_number, np.fromiter(map(is_number, new_raw), bool))
        meanings = [
            [self._words[meaning(word, after_number)] for word in new_raw]
            for after_number in (False, True)
        ]
        self._meanings = np.hstack([self._meanings, np.array(meanings, np.int32)])

        new_words = list(islice(self._words, len(self.words) + 1, None))
        self.words += new_words
        self.terms = np.append(self.terms, terms(new_words))
