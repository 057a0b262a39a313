"""Shopify's product CSV. A handle's first row describes the product; each may add a variant."""

import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext, gettext_lazy

from catalog.importing.formats import readers
from catalog.importing.formats.base import Format, allow_backorders, attribute_column, hide
from catalog.importing.pieces import Piece, Role
from catalog.saving.finding import UNNAMED_OPTIONS
from core.tables.cells import Reader
from core.tables.header import Column, heading_key
from core.tables.numbers import Count
from core.tables.reading import Record

# Only Shopify's standard attributes are public. A shop's own metafields may hold anything.
_STANDARD_ATTRIBUTE = re.compile(r"(.+?)\s*\(product\.metafields\.shopify\.[\w-]+\)?")
_OPTIONS = [(f"option{n}_name", f"option{n}_value") for n in (1, 2, 3)]
# In an inventory export, these are a part of what is on hand.
_NOT_FOR_SALE = ("committed", "unavailable")
_OF_A_VARIANT = ("option1_value", "sku", "price", "stock", "barcode", "cost", "list_price")


class _Stock(readers.Stock):
    def read(self, cell: str) -> Any:
        return None if cell.lower() == "not stocked" else super().read(cell)


class _LocationStock(Count):
    def read(self, cell: str) -> Any:
        return None if cell.lower() == "not stocked" else [super().read(cell) or 0]


class Shopify(Format):
    name = "shopify"
    title = gettext_lazy("Shopify export")
    spare_columns = (*Format.spare_columns, "category", "stock")

    def readers(self) -> dict[str, Reader]:
        return super().readers() | {
            **{name: readers.EscapedText(255) for pair in _OPTIONS for name in pair},
            "category": readers.NamedCategoryPath(),
            **{name: _Stock() for name in ("stock", *_NOT_FOR_SALE)},
            "published": readers.Flag(),
            "policy": readers.Flag(["continue"], ["deny"]),
        }

    def known_columns(self, headings: list[str]) -> dict[int, Column]:
        known = super().known_columns(headings)
        keys = list(map(heading_key, headings))
        names = {each.name for each in known.values()}
        if "coo" in keys and names.isdisjoint(("location", "stock", "price")):
            # The short inventory export ends in a column for each location, under its name.
            stock = Column("stock", _LocationStock(), has_spares=True, gathers=True)
            places = range(keys.index("coo") + 1, len(keys))
            known |= {at: stock for at in places if keys[at]}
        return known

    def other_column(self, heading: str) -> Column | None:
        standard = _STANDARD_ATTRIBUTE.fullmatch(heading)
        return attribute_column(standard[1]) if standard else None

    def notes(self) -> Iterator[str]:
        if "tracker" in self.present and "stock" not in self.present:
            yield gettext(
                "The file has no quantities. Upload Shopify's inventory export to count stock."
            )

    def piece(self, record: Record) -> Piece:
        values = record.values
        if isinstance(stock := values.get("stock"), list):
            values["stock"] = sum(stock)
        elif isinstance(stock, int):
            held = (values.get(name) for name in _NOT_FOR_SALE)
            values["stock"] -= sum(each for each in held if isinstance(each, int))
        piece = super().piece(record)
        piece.location = values.get("location") or ""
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
