"""The search model as it is stored: the whole catalog as of one change."""

from dataclasses import asdict, dataclass, field

import numpy as np

from core.arrays import Mask
from runs.registry import Fitted
from search.index import SearchSettings
from search.neighbours import NO_ROWS, SparseRows
from search.postings import Postings
from search.shelf import Shelf


@dataclass(frozen=True, eq=False)
class Base:
    settings: SearchSettings
    last_change: int
    postings: Postings
    shelf: Shelf
    similar: SparseRows = NO_ROWS
    # By product id, whether its text has changed since `similar` was made.
    reworded: Mask = field(default_factory=lambda: np.zeros(0, bool))

    @classmethod
    def stored(cls, fitted: Fitted) -> "Base":
        facts, arrays = fitted.facts, fitted.arrays
        return cls(
            SearchSettings(**facts["settings"]),
            facts["last_change"],
            Postings.stored(arrays),
            Shelf(arrays["shelf"]),
            SparseRows.stored(arrays, "similar"),
            arrays["reworded"],
        )

    def fitted(self) -> Fitted:
        return Fitted(
            arrays={
                "shelf": self.shelf.rows,
                "reworded": self.reworded,
                **self.postings.arrays(),
                **self.similar.arrays("similar"),
            },
            facts={"settings": asdict(self.settings), "last_change": self.last_change},
        )
