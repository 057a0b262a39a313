"""One collection's products, as a list of suggestions."""

from core.arrays import Ints
from recommend.collections.live import Stocked
from recommend.hybrid import Ranking
from recommend.lists import Lists
from recommend.reasons import Reason, Why


def in_collection(lists: Lists, stocked: Stocked, *, limit: int, offset: int = 0) -> Ranking:
    def reasons(ids: Ints) -> list[Reason]:
        return [Reason(Why.IN_COLLECTION)] * len(ids)

    return lists.shown(stocked.best, reasons, limit=limit, offset=offset)
