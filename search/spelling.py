"""The catalog's words that are near a typed one, start with it or end with it."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.arrays import Ints

SHORTEST_ENDING = 4


class Speller:
    """Arrays rule out nearly all words at once, and only the rest are compared."""

    def __init__(self, ascending: Sequence[str]) -> None:
        self._words = ascending
        self._lengths, self._letters, self._endings = _outlines(ascending)

    def near(self, word: str, edits: int) -> dict[str, int]:
        """With the number of edits to each."""
        _, (letters,), _ = _outlines([word])
        # An edit brings in at most one letter, and takes out at most one.
        places = np.flatnonzero(np.bitwise_count(self._letters & ~letters) <= edits)
        places = places[np.bitwise_count(~self._letters[places] & letters) <= edits]
        places = places[np.abs(self._lengths[places] - len(word)) <= edits]
        found = process.extract(
            word, self._at(places), scorer=OSA.distance, score_cutoff=edits, limit=None
        )
        return {near: int(distance) for near, distance, _ in found}

    def starting(self, start: str, most: int) -> list[str]:
        """The shortest, if there are more."""
        first, last = (bisect_left(self._words, each) for each in (start, f"{start}\U0010ffff"))
        return self._at(first + self._lengths[first:last].argsort(kind="stable")[:most])

    def ending(self, end: str) -> list[str]:
        """`end` has at least SHORTEST_ENDING letters."""
        _, _, (ending,) = _outlines([end])
        found = self._at(np.flatnonzero(self._endings == ending))
        return [word for word in found if word.endswith(end)]

    def _at(self, places: Ints) -> list[str]:
        return [self._words[place] for place in places.tolist()]


def _outlines(words: Sequence[str]) -> tuple[Ints, Ints, Ints]:
    """Of each word: its length, a bit for each of its letters, and a digest of the last ones."""
    lengths = np.fromiter(map(len, words), np.int32, len(words))
    text = " " * SHORTEST_ENDING + "".join(words)
    characters = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    ends = lengths.cumsum() + SHORTEST_ENDING
    letters = np.bitwise_or.reduceat(np.uint32(1) << (characters & 31), ends - lengths)
    last = characters.astype(np.uint8)[ends[:, None] + np.arange(-SHORTEST_ENDING, 0)]
    return lengths, letters, last.view(np.uint32).ravel()
