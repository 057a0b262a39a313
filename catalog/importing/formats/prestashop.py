"""PrestaShop's product CSV: its import layout, and the back office's export."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from catalog.importing.formats import readers
from catalog.importing.formats.base import (
    PRICES,
    Format,
    allow_backorders,
    hide,
    is_for_shoppers,
)
from catalog.importing.pieces import Piece
from catalog.models import Offer
from core.errors import RefusalError
from core.tables.cells import Reader
from core.tables.numbers import Number
from core.tables.reading import Record

# Name:Value:Position, and in later versions :Customized.
_FEATURE = re.compile(r"([^:,]+):(.*?)(?::\d*){0,2}(?:,(?=[^:,]+:)|$)")


class _CategoryPath(readers.NamedCategoryPath):
    def best(self, paths: Sequence[list[str]]) -> list[str]:
        return super().best(paths[::-1])  # they run from the general to the exact


class _Percent(Number):
    def check_unit(self, unit: str) -> None:
        if unit != "%":
            super().check_unit(unit)


class PrestaShop(Format):
    name = "prestashop"

    def readers(self) -> dict[str, Reader]:
        return super().readers() | {
            "category": _CategoryPath(",", "[/>]"),
            "discount": self._money(),
            "discount_percent": _Percent(),
            "orderable": readers.Flag(),
        }

    def check(self) -> None:
        if "surcharge" in self.present:
            raise RefusalError(
                "PrestaShop's combinations file has only price differences. Give the variants "
                "as a Google feed, or as a list with a handle and a full price in each row."
            )
        if not self.present.isdisjoint(("discount", "discount_percent")):
            self.present.add("sale_price")

    def piece(self, record: Record) -> Piece:
        values = record.values
        if price := next(filter(None, map(values.get, PRICES[:3])), None):
            values.setdefault("sale_price", _discounted(price, values))
        piece = super().piece(record)
        offer = piece.offer
        assert offer is not None
        piece.handle = f"id:{values['id']}" if values.get("id") else ""
        if values.get("visibility") == "none":
            hide(offer)
        if values.get("orderable") is not None:
            is_orderable, ways = values["orderable"], Offer.Availability
            offer["availability"] = (ways.BY_STOCK if is_orderable else ways.SOLD_OUT).value
        if "when_sold_out" in values:
            allow_backorders(offer, allowed=values["when_sold_out"] == "1")
        for name, value in _FEATURE.findall((values.get("features") or "")[:20_000]):
            if value.strip() and is_for_shoppers(name):
                piece.attributes[name.strip()[:100]] = value.strip()
        return piece


def _discounted(price: int, values: dict[str, Any]) -> int | None:
    percent = Decimal(str(values.get("discount_percent") or 0))
    off = values.get("discount") or int((price * percent / 100).to_integral_value(ROUND_HALF_UP))
    return price - off if 0 < off < price else None
