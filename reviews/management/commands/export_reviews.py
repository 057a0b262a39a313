from collections.abc import Iterable, Sequence
from typing import Any

from core.commands import ExportCommand
from reviews.exporting import reviews_table


class Command(ExportCommand):
    help = "Print every review as CSV, with its sentiment and status."

    def table(self, options: dict[str, Any]) -> Iterable[Sequence[object]]:
        return reviews_table()
