"""Reads that every page makes, compiled once.

Building and compiling a queryset costs far more than running it on an index.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import connection, connections, models

Rows = models.QuerySet[Any, Any]


class Slot(models.Expression):
    """Stands in a filter for a whole number or a text that is given when the query runs."""

    def __init__(self, position: int) -> None:
        super().__init__(models.BigIntegerField())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Statement(NamedTuple):
    sql: str
    params: Sequence[Any]
    columns: list[str]
    converters: list[tuple[int, Callable[..., Any], Any]]

    @classmethod
    def of(cls, rows: Rows) -> "Statement":
        compiler: Any = rows.query.get_compiler(connection=connection)
        sql, params = compiler.as_sql(with_col_aliases=True)
        selected = [expression for expression, _, _ in compiler.select]
        converters = [
            (at, convert, expression)
            for at, (functions, expression) in compiler.get_converters(selected).items()
            for convert in functions
        ]
        return cls(sql, params, [alias for _, _, alias in compiler.select], converters)

    def converted(self, rows: list[Any]) -> list[Any]:
        """From the database's values to the fields' own. Rows share those that are equal."""
        if not (self.converters and rows):
            return rows
        columns: list[Sequence[Any]] = list(zip(*rows, strict=True))
        database = connections["default"]
        for at, convert, expression in self.converters:
            own = {value: convert(value, expression, database) for value in set(columns[at])}
            columns[at] = [own[value] for value in columns[at]]
        return list(zip(*columns, strict=True))


def fetch(sql: str, params: Sequence[Any], values: Sequence[int | str]) -> list[Any]:
    filled = [values[each.position] if isinstance(each, Slot) else each for each in params]
    with connection.cursor() as cursor:
        cursor.execute(sql, filled)
        return list(cursor.fetchall())


class CompiledQuery:
    """`describe` gets a slot for each value, and gives a `values_list` queryset.

    It must depend on nothing else that changes.
    """

    def __init__(self, describe: Callable[..., Rows]) -> None:
        self._compiled = lru_cache(maxsize=64)(
            lambda slots: Statement.of(describe(*map(Slot, range(slots))))
        )

    def rows(self, *values: int | str) -> list[Any]:
        statement = self._compiled(len(values))
        return statement.converted(fetch(statement.sql, statement.params, values))
