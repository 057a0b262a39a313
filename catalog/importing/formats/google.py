"""Google Merchant feeds: RSS, Atom and TSV. Items with one item_group_id are variants."""

import re
from datetime import datetime

from catalog.importing.formats import readers
from catalog.importing.formats.base import is_for_shoppers
from catalog.importing.formats.plain import Plain
from catalog.importing.formats.vocabulary import words
from catalog.importing.pieces import Piece
from core.tables.cells import CellError, Reader, Text, spaced
from core.tables.header import Column
from core.tables.reading import Record


class _SaleDates(Reader):
    def __init__(self) -> None:
        self._start, self._end = readers.SaleStart(), readers.SaleEnd()

    def read(self, cell: str) -> tuple[datetime | None, datetime | None]:
        if cell.count("/") != 1:
            raise CellError("not two dates with a slash between them")
        start, end = (each.strip() for each in cell.split("/"))
        return self._start.read(start) if start else None, self._end.read(end) if end else None


class Google(Plain):
    name = "google"
    spare_columns = (*Plain.spare_columns, "category")

    def readers(self) -> dict[str, Reader]:
        return super().readers() | {
            "title": readers.EscapedText(1000),
            "category": readers.NamedCategoryPath(r"\n|,(?=[^\s>][^,>]*>)"),
            "sale_dates": _SaleDates(),
            "details": Text(50_000, multiline=True),
        }

    def known_columns(self, headings: list[str]) -> dict[int, Column]:
        known = super().known_columns([each.removeprefix("g:") for each in headings])
        # Atom's own `published` is a date.
        return {at: each for at, each in known.items() if headings[at] != "published"}

    def other_column(self, heading: str) -> Column | None:
        name = spaced(heading.removeprefix("g:"))
        if name.startswith(words("google", "settings")):
            return None
        return super().other_column(name.capitalize() if heading.islower() else heading)

    def piece(self, record: Record) -> Piece:
        values = record.values
        if dates := values.get("sale_dates"):
            values["sale_starts"], values["sale_ends"] = dates
        if barcodes := values.get("barcode"):  # an item may give several
            values["barcode"] = re.sub(
                r"(?<=^\d{8})[ ,]+\d{8,}.*|(?<=\d{12})[ ,]+\d{8,}.*", "", barcodes
            )
        piece = super().piece(record)
        assert piece.offer is not None
        if values.get("price") is not None and "list_price" not in self.present:
            piece.offer.setdefault("list_price", None)  # a feed drops the element when a sale ends
        for detail in re.split(r"\n|,(?=[^:,]*:[^:,]+:)", values.get("details") or ""):
            name, _, value = detail.rpartition(":")
            if (name := name.rpartition(":")[2].strip()[:100]) and is_for_shoppers(name):
                piece.attributes[name] = value.strip()
        if piece.handle:
            names = [
                each for each in piece.attributes if each.lower() in words("google", "options")
            ]
            if names:
                piece.offer["options"] = {name: piece.attributes.pop(name) for name in names}
        return piece
