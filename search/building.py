"""Building a base from the catalog. It is written to disk as it grows, and mapped from there."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from django.conf import settings as django_settings

from core.arrays import Mask
from core.progress import Progress, silent
from runs.spooling import Spool
from search.base import Base
from search.index import ProductText, SearchSettings
from search.indexing import postings_in_chunks
from search.links import Links
from search.merging import merged_on_disk, slices
from search.reading import (
    best_offers,
    highest_product_id,
    latest_change,
    product_texts,
    reworded_ids,
    shelf_rows,
)
from search.shelf import ROW, Shelf, as_rows
from search.specs.glossary import Glossary
from search.specs.table import Specs, SpecsReader

_BATCH = 2000


def build_base(settings: SearchSettings, progress: Progress = silent) -> Base:
    # Noted first: whatever changes while we read is read again into the overlay.
    last_change = latest_change()
    size = highest_product_id() + 1
    specs = SpecsReader(Specs(Glossary.empty(settings.language)))
    parts = postings_in_chunks(_texts(np.ones(size, bool), specs, progress), settings)
    postings = merged_on_disk(parts, size, django_settings.HOME)
    return Base(
        settings, last_change, postings, _shelf(size), specs.specs(np.arange(size)).sorted()
    )


def updated_base(earlier: Base, progress: Progress = silent) -> Base:
    """Reads only the text that has changed since, and keeps the earlier similar products."""
    last_change = latest_change()
    size = max(highest_product_id() + 1, len(earlier.shelf.rows))
    reworded = np.zeros(size, bool)
    for ids in reworded_ids(after=earlier.last_change, up_to=last_change):
        reworded[ids] = True
    postings, specs = earlier.postings, SpecsReader(earlier.specs)
    if reworded.any():
        new = postings_in_chunks(_texts(reworded, specs, progress), earlier.settings)
        parts = chain(slices(postings, ~reworded), new)
        postings = merged_on_disk(parts, size, django_settings.HOME)
    stated = specs.specs(np.flatnonzero(reworded)).sorted()
    reworded[: len(earlier.reworded)] |= earlier.reworded
    return replace(
        earlier,
        last_change=last_change,
        postings=postings,
        shelf=_shelf(size),
        specs=stated,
        reworded=reworded,
    )


def _texts(products: Mask, specs: SpecsReader, progress: Progress) -> Iterator[ProductText]:
    done, total = 0, np.count_nonzero(products)
    for start in range(0, len(products), _BATCH):
        if ids := (np.flatnonzero(products[start : start + _BATCH]) + start).tolist():
            progress(f"Making the products searchable: {done / total:.0%}")
            yield from product_texts(ids, specs)
            done += len(ids)


def _shelf(size: int) -> Shelf:
    spool = Spool(ROW, django_settings.HOME)
    for start in range(0, size, _BATCH):
        rows = np.zeros(min(_BATCH, size - start), ROW)
        ids, values = as_rows(shelf_rows(range(start, start + len(rows))))
        rows[ids - start] = values
        spool.extend(rows)
    return Shelf(spool.mapped(), Links.of(best_offers(range(size))))
