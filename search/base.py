"""The search model as it is stored: the whole catalog as of one change."""

from dataclasses import asdict, dataclass

from runs.registry import Fitted
from search.index import Postings, SearchSettings, build_postings, document
from search.neighbours import NO_ROWS, SparseRows
from search.reading import latest_change, product_texts, public_product_ids, shelf_rows
from search.shelf import Shelf


@dataclass(frozen=True, eq=False)
class Base:
    settings: SearchSettings
    last_change: int
    postings: Postings
    shelf: Shelf
    similar: SparseRows = NO_ROWS

    @classmethod
    def from_catalog(cls, settings: SearchSettings) -> "Base":
        # Noted first: whatever changes while we read is read again into the overlay.
        last_change = latest_change()
        ids = public_product_ids()
        postings = build_postings(document(text, settings) for text in product_texts(ids))
        return cls(settings, last_change, postings, Shelf().updated(shelf_rows(ids)))

    @classmethod
    def stored(cls, fitted: Fitted) -> "Base":
        facts, arrays = fitted.facts, fitted.arrays
        terms = {term: number for number, term in enumerate(facts["terms"])}
        return cls(
            SearchSettings(**facts["settings"]),
            facts["last_change"],
            Postings(terms, SparseRows.stored(arrays, "postings"), facts["spellings"]),
            Shelf(arrays["shelf"]),
            SparseRows.stored(arrays, "similar"),
        )

    def fitted(self) -> Fitted:
        return Fitted(
            arrays={
                "shelf": self.shelf.rows,
                **self.postings.rows.arrays("postings"),
                **self.similar.arrays("similar"),
            },
            facts={
                "settings": asdict(self.settings),
                "last_change": self.last_change,
                "terms": list(self.postings.terms),
                "spellings": self.postings.spellings,
            },
        )
