from typing import IO, Any

from activity.events import import_events
from core.commands import ImportCommand
from core.tables.report import Report


class Command(ImportCommand):
    help = "Import events: customer, shop, sku, time, event, and optionally order."

    def read(self, file: IO[bytes], options: dict[str, Any]) -> Report:
        return import_events(file, self.progress)
