"""WooCommerce's product CSV. A variation names its parent, by SKU or as id:123."""

import re
from collections.abc import Iterator
from typing import Any

from catalog.importing.formats import readers
from catalog.importing.formats.base import Format, allow_backorders, hide, is_for_shoppers
from catalog.importing.formats.vocabulary import words
from catalog.importing.pieces import Piece, Role
from catalog.saving.records import listing_key
from core.tables.cells import Reader
from core.tables.header import Column
from core.tables.reading import Record

_SOLD_HERE = {"simple", "variation", "downloadable", "virtual"}


class _Description(readers.Description):
    def read(self, cell: str) -> str | None:
        return super().read(re.sub(r"\r?\n\\n|(?<!\\)\\n", "\n", cell))


class _Stock(readers.Stock):
    def read(self, cell: str) -> int | str | None:  # type: ignore[override]
        return None if cell == "parent" else super().read(cell)  # one count for all variations


class WooCommerce(Format):
    name = "woocommerce"

    def __init__(self) -> None:
        super().__init__()
        self._attribute_numbers: list[str] = []

    def readers(self) -> dict[str, Reader]:
        return super().readers() | {
            "description": _Description(),
            "short_description": _Description(),
            "category": readers.CategoryPath(r"(?<!\\),"),
            "stock": _Stock(),
            "status": readers.Status(hidden=["2"]),
            "backorders": readers.Flag(["notify"]),
        }

    def other_column(self, heading: str) -> Column | None:
        def says(kind: str) -> bool:
            return any(word in heading.casefold() for word in words(self.name, kind))

        number = re.search(r"\d+", heading)
        part = next(filter(says, ("visible", "value", "name")), None)
        if not (number and part and says("attribute")) or heading.lower().startswith("meta"):
            return None
        if part == "name":
            self._attribute_numbers.append(number[0])
        return Column(f"attribute {number[0]} {part}", readers.EscapedText(5000), has_spares=True)

    def piece(self, record: Record) -> Piece:
        values, piece = record.values, super().piece(record)
        offer = piece.offer
        assert offer is not None
        kinds = {each.strip() for each in (values.get("type") or "").lower().split(",")} - {""}
        parent = values.get("parent") if "variation" in kinds or not kinds else None
        own_id = f"id:{values['id']}" if values.get("id") else ""
        if values.get("visibility") == "hidden" and not parent:
            hide(offer)
        if "availability" in values and "stock" in self.present:
            offer.setdefault("stock", None)
        allow_backorders(offer, allowed=values.get("backorders"))

        attributes = list(self._attributes(values))
        if parent or "variation" in kinds:
            piece.handle, piece.role = parent or "", Role.VARIANT
            if attributes:
                offer["options"] = {name: value for name, value, _ in attributes}
            return piece
        piece.attributes |= {
            name: value
            for name, value, is_shown in attributes
            if is_shown and is_for_shoppers(name)
        }
        piece.handle = own_id
        if "variable" in kinds:
            piece.handle = own_id or offer.get("sku", "")
            piece.aliases = [listing_key(handle=offer["sku"])] if offer.get("sku") else []
            piece.describe_product()
            piece.offer = None
        elif not kinds <= _SOLD_HERE:
            piece.skip("Grouped, external and other products that are not sold as such")
        return piece

    def _attributes(self, values: dict[str, Any]) -> Iterator[tuple[str, str, bool]]:
        for number in self._attribute_numbers:
            name, value, visible = (
                values.get(f"attribute {number} {part}") for part in ("name", "value", "visible")
            )
            if name and value:
                yield name[:100], value.replace("\\,", ","), visible != "0"
