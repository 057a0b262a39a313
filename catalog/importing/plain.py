"""The plain catalog format: one row is one listing with one offer."""

import hashlib
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import IO, Any

import nh3

from catalog.categories import SEPARATOR
from catalog.models import Offer
from core.errors import RefusalError
from core.money import store_currency
from core.tables.cells import CellError, Choice, Code, Text, spaced
from core.tables.dates import Day
from core.tables.numbers import Count, Money, SameCurrency
from core.tables.reading import Column, Table
from core.tables.report import Report
from core.tables.source import Limits

LIMITS = Limits(megabytes=256, rows=2_000_000)
MAX_CATEGORY_DEPTH = 10

# An unknown column becomes a public attribute, unless it may tell what the shop pays, or to whom.
_PRIVATE = re.compile(
    r"cost(?!um)|price|\b(cogs|wholesale|supplier|vendor|margin|mark ?up|profit)"
    r"|internal (note|comment)|^reason$"  # the last is from our own export of price suggestions
)
_HTML = re.compile(r"</?(?:p|br|div|span|ul|li|b|i|strong|em|a|h\d|table|script)\b[^<>]*>", re.I)
_HTML_LINE_END = re.compile(r"<br\b[^<>]*>|</(?:p|div|li|tr|h\d)>", re.I)

# A stored field, and the value it has when a file does not give one or clears it.
LISTING_DEFAULTS: dict[str, Any] = dict.fromkeys(
    ("title", "description", "brand", "model", "category_path"), ""
) | {"images": [], "pictures": [], "is_draft": False}
OFFER_DEFAULTS: dict[str, Any] = {
    **dict.fromkeys(("sku", "barcode", "warranty"), ""),
    **dict.fromkeys(("title", "image", "picture", "unlisted", "availability"), ""),
    "planned_prices": [],
    **dict.fromkeys(("price", "list_price", "cost", "stock", "manufactured")),
    "condition": Offer.Condition.NEW.value,
}


@dataclass(frozen=True, slots=True)
class CatalogRow:
    """What a file says about one listing. A field that it leaves out keeps its stored value."""

    row: int
    key: str
    listing: dict[str, Any]
    offer: dict[str, Any]
    attributes: dict[str, str | None]


class _CategoryPath(Text):
    def read(self, cell: str) -> str | None:
        parts = [part.strip() for part in (super().read(cell) or "").split(">") if part.strip()]
        if len(parts) > MAX_CATEGORY_DEPTH:
            raise CellError(f"more than {MAX_CATEGORY_DEPTH} levels deep")
        if any(len(part) > 100 for part in parts):
            raise CellError("a level's name is longer than 100 characters")
        return SEPARATOR.join(parts) or None


class _Description(Text):
    """Pages show it as text, so its markup goes."""

    def read(self, cell: str) -> str | None:
        if _HTML.search(cell):
            text = html.unescape(nh3.clean(_HTML_LINE_END.sub("\n", cell), tags=set()))
            cell = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
        return super().read(cell)


class _Warranty(Text):
    units = ("months",)


class _Stock(Count):
    def read(self, cell: str) -> int | None:
        count = super().read(cell)
        return None if count is None else max(count, 0)


class _Manufactured(Day):
    def read(self, cell: str) -> date | None:
        return super().read(f"{cell}-01-01" if re.fullmatch(r"\d{4}", cell) else cell)


def _columns() -> list[Column]:
    currency = store_currency()
    conditions = {
        Offer.Condition.NEW.value: ("new", "brand new"),
        Offer.Condition.REFURBISHED.value: ("refurbished", "renewed", "remanufactured"),
        Offer.Condition.USED.value: ("used", "second hand", "pre-owned", "open box", "like new"),
    }
    costs = (
        *("cost price", "unit cost", "cost per item", "our cost", "cost of goods", "cogs"),
        *("purchase price", "buy price", "buying price", "wholesale price", "supplier price"),
    )
    return [
        Column("sku", Code(200), ("item number", "article number", "product code", "id")),
        Column("title", Text(1000), ("name", "product name", "product title")),
        Column("price", Money(currency), ("selling price", "unit price")),
        Column("stock", _Stock(), ("quantity", "qty", "inventory", "stock quantity")),
        Column("cost", Money(currency), costs),
        Column("list_price", Money(currency), ("msrp", "rrp", "compare at price")),
        Column("brand", Text(200), ("manufacturer",)),
        Column("category", _CategoryPath(600)),
        Column("description", _Description(50_000, multiline=True)),
        Column("barcode", Code(200), ("gtin", "ean", "upc")),
        Column("model", Code(200), ("mpn", "model number", "model no", "model code")),
        Column("condition", Choice(conditions)),
        Column("manufactured", _Manufactured()),
        Column("warranty", _Warranty(200)),
        Column("image", Text(2000), ("image url", "picture")),
        Column("currency", SameCurrency(currency)),
        Column("product_id", Text(200)),  # ours, from an export: read and dropped
    ]


def _attribute_reader(heading: str) -> Text | None:
    return None if _PRIVATE.search(spaced(heading)) else Text(5000)


class PlainCatalog:
    def __init__(self, file: IO[bytes]) -> None:
        self._table = Table(file, _columns(), LIMITS, extra=_attribute_reader)
        if not self._table.names & {"sku", "title"}:
            raise RefusalError("The header needs a sku or a title column.")
        prices = [heading for heading in self._table.ignored if "price" in heading.lower()]
        if prices and "price" not in self._table.names:
            raise RefusalError(
                f"The column {prices[0]!r} may not hold selling prices in {store_currency().code}. "
                "If it does, head it price; if not, remove it."
            )
        self.length = self._table.length
        self.has_titles = "title" in self._table.names

    def notes(self) -> Iterator[str]:
        if names := self._table.extra_names:
            yield f"Columns shown to shoppers as attributes: {', '.join(names)}."
        if names := self._table.ignored:
            yield f"Columns left out, as they look private: {', '.join(names)}."

    def rows(self, report: Report) -> Iterator[CatalogRow]:
        for record in self._table.records(report):
            values = record.values
            if "category" in values:
                values["category_path"] = values.pop("category")
            if sku := values.get("sku"):
                key = f"sku:{sku}"
            elif title := values.get("title"):
                key = f"title:{_shortened(title.casefold())}"
            else:
                report.reject(record.row, "sku", "", "a SKU or a title is needed")
                continue
            if "image" in values:
                values["images"] = list(filter(None, [values.pop("image")]))
            listing, offer = _given(values, LISTING_DEFAULTS), _given(values, OFFER_DEFAULTS)
            offer.pop("title", None)
            yield CatalogRow(record.row, key, listing, offer, record.extras)


def _shortened(title: str) -> str:
    """PostgreSQL cannot index a very long key."""
    if len(title) <= 200:
        return title
    return title[:200] + hashlib.blake2b(title.encode(), digest_size=8).hexdigest()


def _given(values: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    return {
        name: defaults[name] if value is None else value
        for name, value in values.items()
        if name in defaults
    }
