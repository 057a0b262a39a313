"""Google Merchant feeds: RSS, Atom and TSV. Items with one item_group_id are variants."""

import re
from datetime import datetime

from django.utils.translation import gettext_lazy, gettext_noop

from catalog.importing.formats import readers
from catalog.importing.formats.headings import is_for_shoppers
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
            raise CellError(gettext_noop("not two dates with a slash between them"))
        start, end = (each.strip() for each in cell.split("/"))
        return self._start.read(start) if start else None, self._end.read(end) if end else None


class _Structured(Text):
    """A text, after a word on whether a machine wrote it."""

    def read(self, cell: str) -> str | None:
        text = re.sub(r"^(?:trained_algorithmic_media|default)?:", "", cell)
        return super().read(text[1:-1] if text.startswith('"') and text.endswith('"') else text)


class Google(Plain):
    name = "google"
    title = gettext_lazy("Google Merchant feed")
    spare_columns = (*Plain.spare_columns, "category")

    def __init__(self) -> None:
        super().__init__()
        self._is_atom = False

    def readers(self) -> dict[str, Reader]:
        return super().readers() | {
            "title": readers.EscapedText(1000),
            "category": readers.NamedCategoryPath(r"\n|,(?=[^\s>][^,>]*>)"),
            "sale_dates": _SaleDates(),
            "variant_options": Text(5000, multiline=True),
            "structured_title": _Structured(1000),
            "structured_description": _Structured(50_000, multiline=True),
            "details": readers.EscapedText(50_000, multiline=True),
        }

    def known_columns(self, headings: list[str]) -> dict[int, Column]:
        known = super().known_columns([each.removeprefix("g:") for each in headings])
        self._is_atom = "updated" in headings or "published" in headings
        # Atom's own `published` is a date.
        return {at: each for at, each in known.items() if headings[at] != "published"}

    def other_column(self, heading: str) -> Column | None:
        name = spaced(heading.removeprefix("g:"))
        if name.startswith(words("google", "settings")) or (name == "author" and self._is_atom):
            return None
        return super().other_column(
            name.capitalize()
            if heading.islower() or heading.isupper() or "_" in heading
            else heading
        )

    def piece(self, record: Record) -> Piece:
        values = record.values
        if dates := values.get("sale_dates"):
            values["sale_starts"], values["sale_ends"] = dates
        for name in ("title", "description"):
            if text := values.get(f"structured_{name}"):
                values.setdefault(name, text)
        if barcodes := values.get("barcode"):  # an item may give several
            values["barcode"] = re.sub(
                r"(?<=^\d{8})[ ,]+\d{8,}.*|(?<=\d{12})[ ,]+\d{8,}.*", "", barcodes
            )
        piece = super().piece(record)
        assert piece.offer is not None
        if values.get("price") is not None and "list_price" not in self.present:
            # A feed drops the element when a sale ends or is called off.
            piece.offer = {"list_price": None, "planned_prices": []} | piece.offer
        for detail in re.split(r"\n|,(?=[^:,]*:[^:,]+:)", values.get("details") or ""):
            name, _, value = detail.rpartition(":")
            if (name := name.rpartition(":")[2].strip()[:100]) and is_for_shoppers(name):
                piece.attributes[name] = value.strip()
        if piece.handle:
            names = [
                each for each in piece.attributes if each.lower() in words("google", "options")
            ]
            options = {name: piece.attributes.pop(name) for name in names}
            for option in re.split(r"\n|,(?=[^:,]+:)", values.get("variant_options") or ""):
                name, _, value = (each.strip() for each in option.partition(":"))
                if name and value:
                    options[name[:100].capitalize()] = value[:200]
            if options:
                piece.offer["options"] = options
        return piece
