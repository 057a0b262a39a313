"""Merging postings on disk, in memory that does not grow with the catalog."""

import math
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np

from core.arrays import Array, Mask
from runs.spooling import Spool, copy_out
from search.neighbours import SparseRows
from search.postings import TYPES, Postings, merged, packed

_PRODUCTS_PER_BUCKET = 2000
_MOST_BUCKETS = 1000
_SPELLINGS_AT_ONCE = 10_000
_SLICE_TERMS = 10_000
_SLICE_POSTINGS = 200_000


def merged_on_disk(parts: Iterable[Postings], products: int, folder: Path) -> Postings:
    """As `merged`, but mapped from files in `folder`. `products` is about how many they hold.

    Terms are hashes, so equal ranges of them are about equally full. Each part is dealt into
    such buckets, which are then merged one at a time.
    """
    buckets = min(math.ceil(products / _PRODUCTS_PER_BUCKET), _MOST_BUCKETS)
    bounds = np.array([2**64 * number // buckets for number in range(1, buckets)], np.uint64)
    with closing(sqlite3.connect("")) as scratch:  # a temporary file with no name
        scratch.executescript(
            """
            PRAGMA page_size = 16384;
            PRAGMA journal_mode = OFF;
            CREATE TABLE part (bucket, terms, starts, ids, marks);
            CREATE INDEX by_bucket ON part (bucket);
            CREATE TABLE spelling (word PRIMARY KEY) WITHOUT ROWID;
            """
        )
        for part in parts:
            scratch.executemany("INSERT INTO part VALUES (?, ?, ?, ?, ?)", _dealt(part, bounds))
            scratch.executemany("INSERT OR IGNORE INTO spelling VALUES (?)", zip(part.spellings))
        whole = _joined((_bucket(scratch, number) for number in range(len(bounds) + 1)), folder)
        return whole.spelled(_spellings(scratch, folder))


def slices(postings: Postings, products: Mask) -> Iterator[Postings]:
    """What large, mapped postings hold of these products, in parts that are small to read."""
    rows = postings.rows
    for first in range(0, len(postings.terms), _SLICE_TERMS):
        terms = copy_out(postings.terms, first, first + _SLICE_TERMS)
        starts = copy_out(rows.starts, first, first + _SLICE_TERMS + 1)
        cuts = starts.searchsorted(np.arange(starts[0], starts[-1], _SLICE_POSTINGS))
        for start, stop in pairwise(sorted({*cuts.tolist(), len(terms)})):
            span = starts[start], starts[stop]
            part = SparseRows(
                starts[start : stop + 1] - starts[start],
                copy_out(rows.ids, *span),
                copy_out(rows.values, *span),
            )
            yield Postings(terms[start:stop], part).only(products)
    yield merged([]).spelled(postings.packed_spellings)


def _dealt(part: Postings, bounds: Array) -> Iterator[tuple[object, ...]]:
    cuts = [0, *part.terms.searchsorted(bounds).tolist(), len(part.terms)]
    for bucket, (first, last) in enumerate(pairwise(cuts)):
        if first < last:
            starts = part.rows.starts[first : last + 1]
            span = slice(starts[0], starts[-1])
            yield (
                bucket,
                part.terms[first:last].data,
                (starts - starts[0]).data,
                part.rows.ids[span].data,
                part.rows.values[span].data,
            )


def _bucket(scratch: sqlite3.Connection, number: int) -> Postings:
    parts = []
    for blobs in scratch.execute(
        "SELECT terms, starts, ids, marks FROM part WHERE bucket = ? ORDER BY rowid", [number]
    ):
        terms, *rows = map(np.frombuffer, blobs, TYPES)
        parts.append(Postings(terms, SparseRows(*rows)))
    return merged(parts)


def _joined(buckets: Iterable[Postings], folder: Path) -> Postings:
    terms, starts, ids, marks = (Spool(each, folder) for each in TYPES)
    starts.extend(np.zeros(1))
    for bucket in buckets:
        terms.extend(bucket.terms)
        starts.extend(bucket.rows.starts[1:] + ids.length)
        ids.extend(bucket.rows.ids)
        marks.extend(bucket.rows.values)
    return Postings(terms.mapped(), SparseRows(starts.mapped(), ids.mapped(), marks.mapped()))


def _spellings(scratch: sqlite3.Connection, folder: Path) -> Array:
    spool = Spool(np.uint8, folder)
    cursor = scratch.execute("SELECT word FROM spelling ORDER BY word")
    while rows := cursor.fetchmany(_SPELLINGS_AT_ONCE):
        spool.extend(packed(word for (word,) in rows))
    return spool.mapped()
