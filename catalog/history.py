"""What the importers of events, reviews and sales need from the catalog."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time
from typing import NamedTuple

from django.db.models import Min
from django.utils import timezone
from django.utils.translation import gettext

from catalog.models import Offer, PriceChange
from core.bulk import insert_rows
from core.progress import Progress
from core.sentences import fill
from core.tables.cells import Code, Text, means_no_value
from core.tables.header import Column
from core.tables.reading import Record, Table
from core.tables.report import Report
from core.tables.sources.sheet import Limits
from shops.models import Shop
from shops.registration import shop_slug

LIMITS = Limits(megabytes=1024, rows=20_000_000)


class Subject(NamedTuple):
    """What a row is about. With no SKU, it is the shop itself."""

    shop_id: int
    listing_id: int | None = None
    offer_id: int | None = None


class _Customer(Code):
    def read(self, cell: str) -> str | None:
        is_nameless = means_no_value(cell) or cell.lower() in ("anonymous", "guest", "unknown")
        return None if is_nameless else super().read(cell)


def subject_columns(*, sku_required: bool = True) -> list[Column]:
    return [
        Column("shop", Text(200), ("store", "seller"), required=True),
        Column("sku", Code(200), required=sku_required),
    ]


def customer_column(*, required: bool) -> Column:
    return Column("customer", _Customer(200), ("customer id", "user", "user id"), required=required)


def with_subjects(
    table: Table, report: Report, progress: Progress
) -> Iterator[tuple[Record, Subject]]:
    """The table's records whose shop and SKU exist. The others are rejected."""
    shop_ids = dict(Shop.objects.values_list("slug", "id"))
    shops: dict[str, int | None] = {}
    subjects: dict[int, dict[str, Subject]] = {}
    for record in table.records(report, progress):
        name, sku = record.values["shop"], record.values.get("sku") or ""
        if name not in shops:
            shops[name] = shop_ids.get(shop_slug(name))
        if (shop_id := shops[name]) is None:
            report.reject(
                record.row, "shop", name, gettext("no such shop; import its catalog first")
            )
            continue
        if shop_id not in subjects:
            subjects[shop_id] = _subjects_by_sku(shop_id)
        if subject := subjects[shop_id].get(sku):
            yield record, subject
        else:
            report.reject(
                record.row, "sku", sku, fill(gettext("not in the catalog of %(shop)s"), shop=name)
            )


def _subjects_by_sku(shop_id: int) -> dict[str, Subject]:
    offers = Offer.objects.filter(shop=shop_id).values_list("sku", "listing", "id")
    by_sku = {sku: Subject(shop_id, listing_id, id_) for sku, listing_id, id_ in offers}
    return by_sku | {"": Subject(shop_id)}


def record_past_prices(prices: Mapping[int, Sequence[tuple[date, int]]]) -> None:
    """Extend each offer's price history back before its first import, from prices in date order."""
    first_imports = dict(
        PriceChange.objects.filter(offer__in=prices, from_sales=False)
        .values_list("offer")
        .annotate(first=Min("time"))
    )
    now, zone = timezone.now(), timezone.get_default_timezone()
    rows = []
    for offer_id, days in prices.items():
        previous = None
        until = first_imports.get(offer_id, now)
        for day, price in days:
            if price != previous and (start := datetime.combine(day, time(), zone)) < until:
                rows.append((offer_id, start, price, True))
            previous = price
    insert_rows(
        PriceChange, ("offer", "time", "price", "from_sales"), rows, unique=("offer", "time")
    )
