"""A compiled read for any number of ids."""

from collections.abc import Callable, Collection
from typing import Any

from core.bulk import among
from core.compiled import CompiledQuery, Rows


class AmongQuery:
    """`describe` gets what to give to `field__in=`, and gives a `values_list` queryset."""

    def __init__(self, describe: Callable[[Any], Rows]) -> None:
        self._query = CompiledQuery(lambda *slots: describe(among(slots)))

    def rows(self, ids: Collection[int]) -> list[Any]:
        if not ids:
            return []
        # Repeated up to a power of two, so that few statements are ever compiled.
        spare = (1 << (len(ids) - 1).bit_length()) - len(ids)
        return self._query.rows(*ids, *[next(iter(ids))] * spare)
