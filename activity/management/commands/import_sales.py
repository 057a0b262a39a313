from typing import IO, Any

from activity.sales import import_sales
from core.commands import ImportCommand
from core.tables.report import Report


class Command(ImportCommand):
    help = "Import sales: shop, sku, date, units, price, and optionally cost, promo, rival_price."

    def read(self, file: IO[bytes], options: dict[str, Any]) -> Report:
        return import_sales(file, self.progress)
