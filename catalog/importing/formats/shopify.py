"""Shopify's product CSV. A handle's first row describes the product; each may add a variant."""

import re

from catalog.importing.formats import readers
from catalog.importing.formats.base import Format, allow_backorders, attribute_column, hide
from catalog.importing.pieces import Piece, Role
from catalog.saving.finding import UNNAMED_OPTIONS
from core.tables.cells import Reader, Text
from core.tables.header import Column
from core.tables.reading import Record

# Only Shopify's standard attributes are public. A shop's own metafields may hold anything.
_STANDARD_ATTRIBUTE = re.compile(r"(.+?)\s*\(product\.metafields\.shopify\.[\w-]+\)?")
_OPTIONS = [(f"option{n}_name", f"option{n}_value") for n in (1, 2, 3)]
_OF_A_VARIANT = ("option1_value", "sku", "price", "stock", "barcode", "cost", "list_price")


class Shopify(Format):
    name = "shopify"
    spare_columns = (*Format.spare_columns, "category")

    def readers(self) -> dict[str, Reader]:
        return super().readers() | {
            **{name: Text(255) for pair in _OPTIONS for name in pair},
            "category": readers.NamedCategoryPath(),
            "published": readers.Flag(),
            "policy": readers.Flag(["continue"], ["deny"]),
        }

    def other_column(self, heading: str) -> Column | None:
        standard = _STANDARD_ATTRIBUTE.fullmatch(heading)
        return attribute_column(standard[1]) if standard else None

    def piece(self, record: Record) -> Piece:
        values, piece = record.values, super().piece(record)
        offer = piece.offer
        assert offer is not None
        if values.get("published") is False:
            hide(offer)
        elif values.get("published"):
            offer.setdefault("unlisted", "")
        if "price" in values and "list_price" in self.present:
            offer.setdefault("list_price", None)
        if "tracker" in self.present and not values.get("tracker"):
            offer["stock"] = None
        allow_backorders(offer, allowed=values.get("policy"))
        if not piece.handle:
            return piece

        if "title" in values:
            piece.describe_product()
        piece.option_names = {
            unnamed: values[name]
            for unnamed, (name, _) in zip(UNNAMED_OPTIONS, _OPTIONS, strict=True)
            if values.get(name)
        }
        if "option1_value" in values:
            offer["options"] = {
                unnamed: values[value]
                for unnamed, (_, value) in zip(UNNAMED_OPTIONS, _OPTIONS, strict=True)
                if values.get(value) and values[value].lower() not in ("default title", "default")
            }
        if not any(name in values for name in _OF_A_VARIANT) and not record.problem:
            piece.offer = None
            if piece.role != Role.PRODUCT:
                piece.role = Role.PICTURE
        return piece
