"""Each process's view of the catalog: the live base, and what has changed since it was built."""

import math
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catalog.models import CatalogChange
from core.arrays import Ints, look_up
from core.compiled import CompiledQuery
from runs.live import LiveModel
from runs.versions import live_versions
from search.base import Base
from search.building import build_base
from search.index import GONE, Index
from search.indexing import postings_in_memory
from search.postings import Postings, merged
from search.reading import best_offers, product_texts, search_settings, shelf_rows
from search.shelf import LARGE_CATALOG, Shelf
from search.specs.table import Specs, SpecsReader

Change = tuple[int, int, bool]  # its id, its product, and whether that was reworded

_PATIENCE_SECONDS = 0.25
_MANY_CHANGES = 1000
# Any change makes work in proportion to the catalog, so a large one takes its changes in batches.
_SECONDS_BETWEEN_BATCHES = 1

live_base = LiveModel("search", Base.stored)
_changes_after = CompiledQuery(
    lambda last: CatalogChange.objects.filter(id__gt=last).values_list("id", "product", "reworded")
)


@dataclass(frozen=True)
class Snapshot:
    base: Base
    last_change: int
    shelf: Shelf
    specs: Specs
    segments: tuple[Postings, ...]  # the base's, then the overlay's
    # By product id, the segment that has its present text. Ids past the end have none yet.
    segment_of: Ints

    @classmethod
    def of(cls, base: Base) -> "Snapshot":
        return cls(
            base, base.last_change, base.shelf, base.specs, (base.postings,), np.zeros(0, np.int32)
        )

    @cached_property
    def index(self) -> Index:
        segment_of = look_up(self.segment_of, np.arange(len(self.shelf.rows)))
        return Index(
            self.base.settings, self.segments, np.where(self.shelf.listed, segment_of, GONE)
        )

    def is_reworded(self, product_id: int) -> bool:
        """Since its similar products were found."""
        ids = np.array([product_id])
        return bool(look_up(self.segment_of, ids)[0] or look_up(self.base.reworded, ids)[0])

    def later_changes(self) -> list[Change]:
        return _changes_after.rows(self.last_change)

    def with_changes(self, changes: Sequence[Change]) -> "Snapshot":
        if not changes:
            return self
        ids = sorted({product_id for _, product_id, _ in changes})
        shelf = self.shelf.updated(shelf_rows(ids), best_offers(ids))
        snapshot = replace(self, last_change=max(changes)[0], shelf=shelf)
        reworded = {product_id for _, product_id, is_reworded in changes if is_reworded}
        return snapshot._with_new_text(reworded) if reworded else snapshot

    def _with_new_text(self, ids: set[int]) -> "Snapshot":
        segments, specs = list(self.segments), SpecsReader(self.specs)
        newest = postings_in_memory(product_texts(ids, specs), self.base.settings)
        segment_of = look_up(self.segment_of, np.arange(len(self.shelf.rows)))
        segment_of[list(ids)] = len(segments)
        # Each segment is over twice the next, so they stay few and a small change stays cheap.
        while len(segments) > 1 and len(segments[-1].rows.ids) <= 2 * len(newest.rows.ids):
            before = segments.pop()
            newest = merged([before.only(segment_of == len(segments)), newest])
            segment_of = segment_of.clip(max=len(segments))
        return replace(
            self,
            specs=specs.specs(np.fromiter(ids, np.int32)),
            segments=(*segments, newest),
            segment_of=segment_of,
        )


class LiveCatalog:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None
        self._resting_until = -math.inf

    def get(self) -> Snapshot:
        """Up to date with every committed change, at the cost of one small query.

        While another thread is reading in a large import, it is the snapshot from before.
        So it is, in a large catalog, for a second after a change.
        """
        stored, earlier = live_base.get(), self._snapshot
        if earlier and time.monotonic() < self._resting_until:
            return earlier
        if not self._lock.acquire(timeout=_PATIENCE_SECONDS if earlier else -1) and earlier:
            return earlier
        try:
            snapshot = self._on(stored)
            changes = snapshot.later_changes()
            if len(changes) > _MANY_CHANGES:  # their import may have published them this second
                live_versions.forget()
                if (newer := self._on(live_base.get())) is not snapshot:
                    snapshot, changes = newer, newer.later_changes()
            self._snapshot = snapshot.with_changes(changes)
            if changes and len(snapshot.shelf.rows) > LARGE_CATALOG:
                self._resting_until = time.monotonic() + _SECONDS_BETWEEN_BATCHES
            return self._snapshot
        finally:
            self._lock.release()

    def _on(self, stored: Base | None) -> Snapshot:
        if self._snapshot is None or (stored and stored is not self._snapshot.base):
            # Without a usable version, the process indexes the catalog for itself.
            self._snapshot = Snapshot.of(stored or build_base(search_settings()))
        return self._snapshot

    def forget(self) -> None:
        self._snapshot = None


live_catalog = LiveCatalog()
