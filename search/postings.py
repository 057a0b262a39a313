"""Which products hold each term, in plain arrays that can be memory-mapped."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from core.arrays import Array, Ints, Mask, look_up
from search.neighbours import SparseRows, spans
from search.spelling import Speller

# Of terms, starts, ids and marks.
TYPES: tuple[DTypeLike, ...] = np.uint64, np.int64, np.int32, np.uint32


def packed(spellings: Iterable[str]) -> Array:
    return np.frombuffer("".join([f"{word} " for word in spellings]).encode(), np.uint8)


@dataclass(frozen=True, eq=False)
class Postings:
    terms: Ints  # ascending
    rows: SparseRows  # term by product; the values are explained in marks.py
    packed_spellings: Array = field(default_factory=lambda: packed([]))

    @classmethod
    def counted(cls, terms: Ints, counts: Ints, ids: Ints, marks: Ints) -> "Postings":
        starts = np.concatenate([[0], np.cumsum(counts)])
        return cls(terms, SparseRows(starts, ids, marks))

    @classmethod
    def stored(cls, arrays: Mapping[str, Array]) -> "Postings":
        return cls(arrays["terms"], SparseRows.stored(arrays, "postings"), arrays["spellings"])

    def arrays(self) -> dict[str, Array]:
        return {
            "terms": self.terms,
            "spellings": self.packed_spellings,
            **self.rows.arrays("postings"),
        }

    @cached_property
    def spellings(self) -> list[str]:
        """The catalog's own words, to which typos are corrected."""
        return self.packed_spellings.tobytes().decode().split()

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.spellings)

    def spelled(self, spellings: Array) -> "Postings":
        return Postings(self.terms, self.rows, spellings)

    def of(self, term: np.uint64) -> tuple[Ints, Ints]:
        """The products that hold it, and their marks."""
        at = int(self.terms.searchsorted(term))
        is_held = at < len(self.terms) and self.terms[at] == term
        span = slice(self.rows.starts[at], self.rows.starts[at + int(is_held)])
        return self.rows.ids[span], self.rows.values[span]

    def places(self, terms: Ints) -> tuple[Ints, Ints]:
        """Where the row of each term starts, and its length."""
        at = self.terms.searchsorted(terms)
        is_held = self.terms.take(at, mode="clip") == terms if len(self.terms) else False
        starts = self.rows.starts[at]
        return starts, self.rows.starts[at + is_held] - starts

    def only(self, products: Mask) -> "Postings":
        """Without the other products, or the terms that only they hold."""
        keep = look_up(products, self.rows.ids)
        counts = np.diff(np.concatenate([[0], np.cumsum(keep)])[self.rows.starts])
        held = counts > 0
        return Postings.counted(
            self.terms[held], counts[held], self.rows.ids[keep], self.rows.values[keep]
        ).spelled(self.packed_spellings)


NO_POSTINGS = Postings.counted(*(np.zeros(0, each) for each in TYPES))


def merged(parts: Sequence[Postings]) -> Postings:
    """The parts must have no product in common."""
    if len(parts) < 2:
        return parts[0] if parts else NO_POSTINGS
    terms = np.concatenate([part.terms for part in parts])
    counts = np.concatenate([part.rows.starts[1:] - part.rows.starts[:-1] for part in parts])
    order = np.argsort(terms, kind="stable")
    positions = spans((np.cumsum(counts) - counts)[order], counts[order])
    starts = np.concatenate([[0], np.cumsum(counts[order])])
    distinct, firsts = np.unique(terms[order], return_index=True)
    rows = SparseRows(
        np.append(starts[firsts], starts[-1]),
        np.concatenate([part.rows.ids for part in parts])[positions],
        np.concatenate([part.rows.values for part in parts])[positions],
    )
    spellings = {word for part in parts if len(part.packed_spellings) for word in part.spellings}
    return Postings(distinct, rows, packed(sorted(spellings)))
