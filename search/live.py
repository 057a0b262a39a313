"""Each process's view of the catalog: the live base, and what has changed since it was built."""

import threading
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catalog.models import CatalogChange
from core.arrays import Ints, look_up
from runs.live import LiveModel
from search.base import Base
from search.index import GONE, Document, Index, Postings, SearchSettings, build_postings, document
from search.reading import product_texts, shelf_rows
from search.shelf import Shelf

# The overlay grows in segments, and a change rebuilds only the last: this bounds its cost.
_SEGMENT_PRODUCTS = 500
_PATIENCE_SECONDS = 0.25

live_base = LiveModel("search", Base.stored)


@dataclass(frozen=True)
class Snapshot:
    base: Base
    last_change: int
    shelf: Shelf
    segments: tuple[Postings, ...]  # the base's, then the overlay's
    # By product id, the segment that has its present text. Ids past the end have none yet.
    segment_of: Ints
    # The documents of the last segment, while it has room for more.
    open_documents: dict[int, Document]

    @classmethod
    def of(cls, base: Base) -> "Snapshot":
        return cls(base, base.last_change, base.shelf, (base.postings,), np.zeros(0, np.int32), {})

    @cached_property
    def index(self) -> Index:
        segment_of = look_up(self.segment_of, np.arange(len(self.shelf.rows)))
        return Index(
            self.base.settings, self.segments, np.where(self.shelf.listed, segment_of, GONE)
        )

    def is_reworded(self, product_id: int) -> bool:
        return product_id < len(self.segment_of) and bool(self.segment_of[product_id])

    def caught_up(self) -> "Snapshot":
        changes = CatalogChange.objects.filter(id__gt=self.last_change)
        rows = list(changes.values_list("id", "product", "reworded"))
        if not rows:
            return self
        shelf = self.shelf.updated(shelf_rows({product_id for _, product_id, _ in rows}))
        snapshot = replace(self, last_change=max(rows)[0], shelf=shelf)
        reworded = {product_id for _, product_id, is_reworded in rows if is_reworded}
        return snapshot._with_new_text(reworded) if reworded else snapshot

    def _with_new_text(self, ids: set[int]) -> "Snapshot":
        documents = {id_: each for id_, each in self.open_documents.items() if id_ not in ids}
        documents |= {text.id: document(text, self.base.settings) for text in product_texts(ids)}
        closed = self.segments[:-1] if self.open_documents else self.segments
        segment_of = look_up(self.segment_of, np.arange(len(self.shelf.rows)))
        segment_of[list(ids)] = len(closed)
        return replace(
            self,
            segments=(*closed, build_postings(documents.values())),
            segment_of=segment_of,
            open_documents=documents if len(documents) < _SEGMENT_PRODUCTS else {},
        )


class LiveCatalog:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None

    def get(self) -> Snapshot:
        """Up to date with every committed change, at the cost of one small query.

        While another thread is reading in a large import, it is the snapshot from before.
        """
        stored, earlier = live_base.get(), self._snapshot
        if not self._lock.acquire(timeout=_PATIENCE_SECONDS if earlier else -1) and earlier:
            return earlier
        try:
            snapshot = self._snapshot
            if snapshot is None or (stored and stored is not snapshot.base):
                # Without a usable version, the process indexes the catalog for itself.
                snapshot = Snapshot.of(stored or Base.from_catalog(SearchSettings()))
            self._snapshot = snapshot.caught_up()
            return self._snapshot
        finally:
            self._lock.release()

    def forget(self) -> None:
        self._snapshot = None


live_catalog = LiveCatalog()
