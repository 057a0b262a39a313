"""Several small reads as one statement, which is compiled once."""

from collections import namedtuple
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from core.compiled import Rows, Slot, Statement, fetch

Parts = Mapping[str, Rows]


class _Part(NamedTuple):
    name: str
    columns: slice
    statement: Statement
    row: Any


class JointQuery:
    """`describe` gets a slot for each number, and gives `values_list` querysets by name.

    It must depend on nothing else that changes. Rows come as named tuples, in no certain order.
    """

    def __init__(self, describe: Callable[..., Parts]) -> None:
        self._describe = describe
        self._compiled = lru_cache(maxsize=64)(self._compile)

    def rows(self, *numbers: int) -> dict[str, list[Any]]:
        sql, params, parts = self._compiled(len(numbers))
        found: list[list[Any]] = [[] for _ in parts]
        for row in fetch(sql, params, numbers):
            columns = parts[row[0]].columns
            if row[columns.start - 1]:  # or else it is the one blank row of an empty part
                found[row[0]].append(row[columns])
        return {
            part.name: list(map(part.row._make, part.statement.converted(rows)))
            for part, rows in zip(parts, found, strict=True)
        }

    def _compile(self, slots: int) -> tuple[str, list[Any], list[_Part]]:
        """Each part is joined to its own number, so it keeps its own columns and their types."""
        parts: list[_Part] = []
        params: list[Any] = []
        joins, start = [], 2
        for number, (name, rows) in enumerate(self._describe(*map(Slot, range(slots))).items()):
            statement = Statement.of(rows)
            # The limit keeps SQLite from merging the part into the join, and so from scanning.
            joins.append(
                f"LEFT JOIN (SELECT 1 AS is_found, part.* FROM ({statement.sql}) part"
                f" LIMIT {2**62}) part{number} ON parts.number = {number}"
            )
            params += statement.params
            row = namedtuple("Row", statement.columns)  # type: ignore[misc]
            end = start + len(statement.columns)
            parts.append(_Part(name, slice(start, end), statement, row))
            start = end + 1
        numbers = " UNION ALL ".join(f"SELECT {number} AS number" for number in range(len(parts)))
        return f"SELECT * FROM ({numbers}) parts {' '.join(joins)}", params, parts
