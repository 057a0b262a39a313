"""Several small reads as one statement, which is compiled once.

Building and compiling a queryset costs far more than running it on an index, so a page that needs
seven kinds of rows would spend most of its time in the ORM.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import connection, models

Parts = Mapping[str, "models.QuerySet[Any, Any]"]


class Slot(models.Expression):
    """Stands in a filter for a whole number that is given when the query runs."""

    def __init__(self, position: int) -> None:
        super().__init__(models.BigIntegerField())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class _Part(NamedTuple):
    name: str
    columns: slice
    converters: list[tuple[int, Callable[..., Any], Any]]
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
        with connection.cursor() as cursor:
            cursor.execute(sql, _filled(params, numbers))
            fetched = cursor.fetchall()
            database = cursor.db
        found: dict[str, list[Any]] = {part.name: [] for part in parts}
        for row in fetched:
            name, columns, converters, named = parts[row[0]]
            if row[columns.start - 1]:  # or else it is the one blank row of an empty part
                values = list(row[columns])
                for at, convert, expression in converters:
                    values[at] = convert(values[at], expression, database)
                found[name].append(named._make(values))
        return found

    def _compile(self, slots: int) -> tuple[str, list[Any], list[_Part]]:
        """Each part is joined to its own number, so it keeps its own columns and their types."""
        parts: list[_Part] = []
        joins, params, start = [], [], 2
        for number, (name, rows) in enumerate(self._describe(*map(Slot, range(slots))).items()):
            compiler: Any = rows.query.get_compiler(connection=connection)
            sql, its_params = compiler.as_sql(with_col_aliases=True)
            # The limit keeps SQLite from merging the part into the join, and so from scanning.
            joins.append(
                f"LEFT JOIN (SELECT 1 AS is_found, part.* FROM ({sql}) part LIMIT {2**62})"
                f" part{number} ON parts.number = {number}"
            )
            params += its_params
            selected = [expression for expression, _, _ in compiler.select]
            converters = [
                (at, convert, expression)
                for at, (functions, expression) in compiler.get_converters(selected).items()
                for convert in functions
            ]
            row = namedtuple("Row", [alias for _, _, alias in compiler.select])  # type: ignore[misc]
            parts.append(_Part(name, slice(start, start + len(selected)), converters, row))
            start += len(selected) + 1
        numbers = " UNION ALL ".join(f"SELECT {number} AS number" for number in range(len(parts)))
        return f"SELECT * FROM ({numbers}) parts {' '.join(joins)}", params, parts


def _filled(params: Sequence[Any], numbers: Sequence[int]) -> list[Any]:
    return [numbers[each.position] if isinstance(each, Slot) else each for each in params]
