"""Any price list. A row is one offer, and rows that share a handle are one product's variants."""

import re

from catalog.importing.formats.base import (
    Format,
    attribute_column,
    is_for_shoppers,
    option_column,
)
from catalog.importing.formats.vocabulary import words
from catalog.importing.pieces import Piece
from catalog.saving.records import listing_key
from core.tables.cells import Reader, Text, spaced
from core.tables.header import Column
from core.tables.reading import Record

_PREFIXED = re.compile(r"(attribute|option)\s*:\s*(.+)", re.I)
_LONGEST_NAME = 200


class Plain(Format):
    name = "plain"
    lenient_columns = ("status", "availability")

    def readers(self) -> dict[str, Reader]:
        return super().readers() | {"title": Text(1000), "brand": Text(200)}

    def known_columns(self, headings: list[str]) -> dict[int, Column]:
        known = super().known_columns(headings)
        places = {column.name: at for at, column in known.items()}
        if (at := places.get("item")) is not None:
            del known[at]
            if "sku" not in places and not {"title", "description"}.isdisjoint(places):
                known[at] = self.columns["sku"]
            elif "title" not in places:
                known[at] = self.columns["title"]
        elif "description" in places and {"sku", "title", "handle"}.isdisjoint(places):
            known[places["description"]] = self.columns["title"]
        if "product_id" in places and {"sku", "handle", "item"}.isdisjoint(places):
            known[places["product_id"]] = self.columns["sku"]  # then it is not our export
        return known

    def other_column(self, heading: str) -> Column | None:
        if prefixed := _PREFIXED.fullmatch(heading):
            is_option = prefixed[1].lower() == "option"
            return option_column(prefixed[2]) if is_option else attribute_column(prefixed[2])
        return attribute_column(heading) if is_for_shoppers(heading) else None

    def attribute_heading(self, name: str) -> str:
        """The heading under which a column is read as this attribute, and as nothing else."""
        other = (
            None
            if self.vocabulary.columns([re.sub(r"\d+$", "", name), name])
            else self.other_column(name)
        )
        return name if other and other.name == name else f"attribute: {name}"

    def piece(self, record: Record) -> Piece:
        piece = super().piece(record)
        if piece.handle:
            # The product may have a row of its own, with the handle as its SKU.
            piece.aliases = [listing_key(sku=piece.handle)]
        if "title" not in self.present:
            name = record.values.get("description") or ""
            piece.spare_title = name if len(name) <= _LONGEST_NAME and "\n" not in name else ""
        elif "sku" not in record.values or "title" not in record.values:
            name = record.values.get("sku") or record.values.get("title") or ""
            if not piece.handle and spaced(name) in words("plain", "totals"):
                piece.skip("Totals, which are no products")
        return piece
