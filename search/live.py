"""Each process's view of the catalog: the live base, and what has changed since it was built."""

import threading
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catalog.models import CatalogChange
from runs.live import LiveModel
from search.base import Base
from search.index import Document, Index, Postings, SearchSettings, build_postings, document
from search.reading import product_texts, shelf_rows
from search.shelf import Shelf

live_base = LiveModel("search", Base.stored)


@dataclass(frozen=True)
class Snapshot:
    base: Base
    last_change: int
    shelf: Shelf
    # The products reworded since the base; None for one that is no longer public.
    reworded: dict[int, Document | None]
    overlay: Postings

    @cached_property
    def index(self) -> Index:
        current_in_base = self.shelf.listed.copy()
        current_in_base[np.fromiter(self.reworded, int)] = False
        base = self.base
        return Index(base.settings, base.postings, self.overlay, self.shelf.listed, current_in_base)

    def caught_up(self) -> "Snapshot":
        changes = CatalogChange.objects.filter(id__gt=self.last_change)
        rows = list(changes.values_list("id", "product", "reworded"))
        if not rows:
            return self
        shelf = self.shelf.updated(shelf_rows({product_id for _, product_id, _ in rows}))
        snapshot = replace(self, last_change=max(rows)[0], shelf=shelf)
        if ids := {product_id for _, product_id, reworded in rows if reworded}:
            documents = self.reworded | dict.fromkeys(ids)
            documents |= {
                text.id: document(text, self.base.settings) for text in product_texts(ids)
            }
            overlay = build_postings(filter(None, documents.values()))
            return replace(snapshot, reworded=documents, overlay=overlay)
        return snapshot


class LiveCatalog:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None

    def get(self) -> Snapshot:
        """Up to date with every committed change, at the cost of one small query."""
        stored = live_base.get()
        with self._lock:
            snapshot = self._snapshot
            if snapshot is None or (stored and stored is not snapshot.base):
                # Without a usable version, the process indexes the catalog for itself.
                base = stored or Base.from_catalog(SearchSettings())
                snapshot = Snapshot(base, base.last_change, base.shelf, {}, build_postings(()))
            self._snapshot = snapshot.caught_up()
            return self._snapshot

    def forget(self) -> None:
        self._snapshot = None


live_catalog = LiveCatalog()
