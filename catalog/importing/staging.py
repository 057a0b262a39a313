"""A file's pieces, sorted into products on disk. A parent may come anywhere; memory stays flat."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import groupby
from operator import attrgetter, itemgetter

from django.utils.translation import gettext

from catalog.importing.pieces import Piece
from core.bulk import batches
from core.errors import RefusalError
from core.sentences import fill

MOST_ROWS_OF_A_PRODUCT = 20_000

_values = attrgetter(*(each.name for each in fields(Piece)))


def scratch_database() -> sqlite3.Connection:
    """A private temporary file, which SQLite deletes even if the process is killed."""
    database = sqlite3.connect("")
    database.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
    return database


class Staging:
    def __init__(self, database: sqlite3.Connection, pieces: Iterable[Piece]) -> None:
        self._database = database
        database.executescript(
            """CREATE TABLE keys (row INTEGER PRIMARY KEY, key TEXT);
            CREATE TABLE pieces (row INTEGER PRIMARY KEY, piece BLOB);
            CREATE TABLE aliases (alias TEXT PRIMARY KEY, key TEXT) WITHOUT ROWID"""
        )
        for batch in batches(pieces, 500):
            keys = [(each.row, each.key or f"row:{each.row}") for each in batch]
            database.executemany("INSERT INTO keys VALUES (?, ?)", keys)
            database.executemany(
                "INSERT INTO pieces VALUES (?, ?)",
                [(each.row, pickle.dumps(_values(each))) for each in batch],
            )
            database.executemany(
                "INSERT OR IGNORE INTO aliases VALUES (?, ?)",
                [(alias, each.key) for each in batch for alias in each.aliases if each.handle],
            )
        database.executescript(
            """UPDATE keys SET key = (SELECT key FROM aliases WHERE alias = keys.key)
                WHERE key IN (SELECT alias FROM aliases);
            CREATE INDEX by_key ON keys (key);
            CREATE TABLE turns AS SELECT row, key FROM keys
                ORDER BY min(row) OVER (PARTITION BY key), row"""
        )
        crowded = "SELECT key, min(row) FROM keys GROUP BY key HAVING count(*) > ?"
        for key, row in database.execute(crowded, [MOST_ROWS_OF_A_PRODUCT]):
            raise RefusalError(
                fill(
                    gettext(
                        "More than %(most)s rows, from row %(row)s on, name the same product "
                        "(%(product)s). Is that column what we take it for?"
                    ),
                    most=MOST_ROWS_OF_A_PRODUCT,
                    row=str(row),
                    product=key[:80].replace(":", " ", 1),
                )
            )

    def products(self) -> Iterator[tuple[str, list[Piece]]]:
        """Each key with its pieces, in the order of the file."""
        rows = self._database.execute(
            "SELECT key, piece FROM turns CROSS JOIN pieces USING (row) ORDER BY turns.rowid"
        )
        for key, its in groupby(rows, itemgetter(0)):
            yield key, [Piece(*pickle.loads(piece)) for _, piece in its]

    def count(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM pieces").fetchone()[0])

    def drop(self, rows: Iterable[int]) -> None:
        """`products` no longer gives these. The file still has their keys."""
        self._database.executemany("DELETE FROM pieces WHERE row = ?", zip(rows))

    def has(self, key: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM keys WHERE key = ?", [key]).fetchone())
