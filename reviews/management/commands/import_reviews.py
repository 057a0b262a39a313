from typing import IO, Any

from core.commands import ImportCommand
from core.tables.report import Report
from reviews.importing import import_reviews


class Command(ImportCommand):
    help = "Import reviews: shop, sku, rating or text; optional id, customer, time, title, source."

    def read(self, file: IO[bytes], options: dict[str, Any]) -> Report:
        return import_reviews(file, self.progress)
