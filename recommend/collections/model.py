"""The collections as they are stored, and how a newer product finds its own."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any
from unicodedata import bidirectional

import numpy as np

from core.arrays import Array, Floats, Ints
from recommend.collections.settings import LEAST_LIKENESS
from search.marks import STEM

# By product id. A collection of 0 means none; a product that training never saw is not known.
MEMBER = np.dtype([("collection", "i4"), ("likeness", "f2"), ("is_known", "?")])


def joined(phrases: Sequence[str]) -> str:
    """With the comma of their own script, whatever the reader's language."""
    is_arabic = any(bidirectional(phrase[0]) == "AL" for phrase in phrases)
    return ("، " if is_arabic else ", ").join(phrases)


@dataclass(frozen=True)
class Collection:
    id: int
    phrases: Sequence[str]  # of its name
    keywords: Sequence[str]  # those, and the next most telling
    related: Sequence[int]  # the ids of the most alike
    place: Sequence[float]  # on a plane where like collections lie close

    @property
    def name(self) -> str:
        return joined(self.phrases)


@dataclass(frozen=True, eq=False)
class Collections:
    all: Sequence[Collection] = ()  # the largest first
    last_id: int = 0  # no id is given twice
    members: Array = field(default_factory=lambda: np.zeros(0, MEMBER))
    # The centres' top terms, ascending, as the index marks them in titles; and their weights.
    stems: Ints = field(default_factory=lambda: np.zeros(0, np.uint32))
    weights: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    centres: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float32))  # by stem

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], facts: Mapping[str, Any]) -> "Collections":
        if not (own := facts.get("collections")):
            return NO_COLLECTIONS
        return cls(
            [Collection(**each) for each in own["all"]],
            own["last_id"],
            *(arrays[f"collection_{name}"] for name in _ARRAYS),
        )

    def arrays(self) -> dict[str, Array]:
        return {f"collection_{name}": getattr(self, name) for name in _ARRAYS}

    def facts(self) -> dict[str, Any]:
        return {"collections": {"all": list(map(asdict, self.all)), "last_id": self.last_id}}

    @cached_property
    def by_id(self) -> dict[int, Collection]:
        return {each.id: each for each in self.all}

    @cached_property
    def products(self) -> int:
        """How many were for sale when these were found."""
        return int(np.count_nonzero(self.members["is_known"]))

    def joining(self, titles: Ints) -> Array:
        """A MEMBER for each of these rows of `Index.titles`."""
        members = np.zeros(len(titles), MEMBER)
        if not self.all:
            return members
        stems = np.sort(titles & np.uint32(STEM), axis=1)
        at = self.stems.searchsorted(stems).clip(max=len(self.stems) - 1)
        is_word = np.diff(stems, prepend=0) > 0  # neither padding nor a repeat
        is_held = is_word & (self.stems[at] == stems)
        weights = self.weights[at] * is_held
        # Other words count as ordinary ones, so one stray match in a long title is not enough.
        others = (is_word & ~is_held).sum(axis=1) * np.median(self.weights) ** 2
        lengths = np.sqrt((weights**2).sum(axis=1) + others).clip(min=1e-6)
        cosines = np.zeros((len(titles), len(self.all)), np.float32)
        for column in np.flatnonzero(is_held.any(axis=0)):
            cosines += self.centres[at[:, column]] * weights[:, column, None]
        members["likeness"] = likeness = cosines.max(axis=1) / lengths
        ids = np.array(list(self.by_id))[cosines.argmax(axis=1)]
        members["collection"] = ids * (likeness >= LEAST_LIKENESS)
        return members


_ARRAYS = "members", "stems", "weights", "centres"
NO_COLLECTIONS = Collections()
