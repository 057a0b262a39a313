"""Which products hold each term, in plain arrays that can be memory-mapped."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.arrays import Array, Floats, Ints, Mask, look_up
from search.neighbours import NO_SCORES, Scores, SparseRows, spans


def packed(spellings: Iterable[str]) -> Array:
    return np.frombuffer("".join([f"{word} " for word in spellings]).encode(), np.uint8)


@dataclass(frozen=True, eq=False)
class Postings:
    terms: Ints  # ascending
    rows: SparseRows  # term by product
    packed_spellings: Array = field(default_factory=lambda: packed([]))

    @classmethod
    def counted(cls, terms: Ints, counts: Ints, ids: Ints, weights: Floats) -> "Postings":
        starts = np.concatenate([[0], np.cumsum(counts)])
        return cls(terms, SparseRows(starts, ids, weights))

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

    def spelled(self, spellings: Array) -> "Postings":
        return Postings(self.terms, self.rows, spellings)

    def of(self, term: np.uint64) -> Scores:
        at = int(self.terms.searchsorted(term))
        return self.rows.row(at) if at < len(self.terms) and self.terms[at] == term else NO_SCORES

    def only(self, products: Mask) -> "Postings":
        """Without the other products, or the terms that only they hold."""
        keep = look_up(products, self.rows.ids)
        counts = np.diff(np.concatenate([[0], np.cumsum(keep)])[self.rows.starts])
        held = counts > 0
        return Postings.counted(
            self.terms[held], counts[held], self.rows.ids[keep], self.rows.values[keep]
        ).spelled(self.packed_spellings)


NO_POSTINGS = Postings.counted(np.zeros(0, np.uint64), np.zeros(0, np.int64), *NO_SCORES)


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
