"""The search model as it is stored: the whole catalog as of one change."""

from dataclasses import asdict, dataclass, field

import numpy as np

from core.arrays import Mask
from runs.registry import Fitted
from search.index import SearchSettings
from search.links import Links
from search.neighbours import NO_ROWS, SparseRows
from search.postings import Postings
from search.reading import search_settings
from search.shelf import Shelf
from search.specs.table import Specs


@dataclass(frozen=True, eq=False)
class Base:
    settings: SearchSettings
    last_change: int
    postings: Postings
    shelf: Shelf
    specs: Specs
    similar: SparseRows = NO_ROWS
    # By product id, whether its text has changed since `similar` was made.
    reworded: Mask = field(default_factory=lambda: np.zeros(0, bool))

    @classmethod
    def stored(cls, fitted: Fitted) -> "Base":
        facts, arrays = fitted.facts, fitted.arrays
        wanted, kept = search_settings(), facts["settings"]
        if (kept.get("layout"), kept.get("language")) != (wanted.layout, wanted.language):
            raise ValueError("The index is of an earlier release, or for another language.")
        return cls(
            SearchSettings(**kept),
            facts["last_change"],
            Postings.stored(arrays),
            Shelf(arrays["shelf"], Links.stored(arrays, "shops")),
            Specs.stored(arrays, wanted.language, facts["attributes"]),
            SparseRows.stored(arrays, "similar"),
            arrays["reworded"],
        )

    def fitted(self) -> Fitted:
        return Fitted(
            arrays={
                "shelf": self.shelf.rows,
                "reworded": self.reworded,
                **self.shelf.shops.arrays("shops"),
                **self.specs.arrays(),
                **self.postings.arrays(),
                **self.similar.arrays("similar"),
            },
            facts={
                "settings": asdict(self.settings),
                "last_change": self.last_change,
                "attributes": self.specs.glossary.names,
            },
        )
