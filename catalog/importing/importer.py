"""Importing a catalog file. The upload page, the command and the demo all come this way."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from catalog.cards import BATCH, catalog_write
from catalog.importing.changes import Change, plan_changes, write_changes
from catalog.importing.plain import CatalogRow, PlainCatalog
from catalog.matching.identifiers import gtin
from catalog.matching.upkeep import match_pending
from catalog.pictures.storing import MAX_BYTES, store_picture
from core.bulk import in_turns
from core.errors import RefusalError
from core.progress import Progress, silent
from core.tables.report import Report
from shops.models import Shop

_Remarks = dict[str, list[int]]  # the rows to which each remark applies
_after_import: list[Callable[[Progress], None]] = []


@dataclass
class CatalogReport(Report):
    products: int = 0
    offers: int = 0
    listed_offers: int = 0
    added: int = 0
    changed: int = 0


def after_import(listener: Callable[[Progress], None]) -> None:
    _after_import.append(listener)


def import_catalog(
    file: IO[bytes],
    shop: Shop,
    *,
    dry_run: bool = False,
    picture_folder: Path | None = None,
    progress: Progress = silent,
) -> CatalogReport:
    """Add and update the shop's listings, a batch at a time. The same file twice changes nothing.

    An unsaved shop is saved with its first good row. Only with a `picture_folder` may the image
    column name local files, and then only those inside it.
    """
    catalog = PlainCatalog(file)
    report = CatalogReport()
    remarks: _Remarks = defaultdict(list)
    for rows in in_turns(_first_of_each(catalog.rows(report), report), BATCH):
        position = f"Row {report.rows:,} of {catalog.length:,}"
        if dry_run:
            progress(position)
            changes = _acceptable(plan_changes(shop, rows), catalog, report)
        else:
            if picture_folder:
                _attach_pictures(rows, picture_folder.resolve(), remarks)
            with catalog_write():
                # In the transaction: a job's progress raises once the job is no longer ours.
                progress(position)
                if changes := _acceptable(plan_changes(shop, rows), catalog, report):
                    if not shop.id:
                        shop.save()
                    write_changes(shop, changes)
        _count(changes, report, remarks)

    if shop.status != Shop.Status.APPROVED:
        report.listed_offers = 0
    report.notes += [f"{remark}: {_some(rows)}." for remark, rows in remarks.items()]
    report.notes += catalog.notes()
    if dry_run:
        report.notes.append("This was a dry run: nothing was written.")
    else:
        if shop.id:
            match_pending(shop, progress)
        for listener in _after_import:
            listener(progress)
    return report


def _first_of_each(rows: Iterable[CatalogRow], report: Report) -> Iterator[CatalogRow]:
    first_rows: dict[str, int] = {}
    for row in rows:
        first = first_rows.setdefault(row.key, row.row)
        if first == row.row:
            yield row
        else:
            column, _, value = row.key.partition(":")
            report.reject(row.row, column, value, f"already in row {first}; each needs its own SKU")


def _acceptable(changes: Sequence[Change], catalog: PlainCatalog, report: Report) -> list[Change]:
    for change in changes:
        if not change.listing["title"]:
            reason = "a new product needs a title" if change.is_new else "it cannot be cleared"
            if not catalog.has_titles:
                reason += ", and the file has no column headed title"
            report.reject(change.source.row, "title", "", reason)
    return [change for change in changes if change.listing["title"]]


def _count(changes: Sequence[Change], report: CatalogReport, remarks: _Remarks) -> None:
    for change in changes:
        price, barcode = change.offer["price"], change.source.offer.get("barcode")
        row = change.source.row
        report.products += 1
        report.offers += price is not None
        report.listed_offers += bool(price)
        report.added += change.is_new
        report.changed += not change.is_new and bool(change.changed_fields)
        if not price:
            remarks["Kept, but not for sale until they have a price"].append(row)
        if barcode and not gtin(barcode):
            remarks["Barcodes that are not valid, and so not used for matching"].append(row)


def _some(rows: Sequence[int]) -> str:
    more = f" and {len(rows) - 10:,} more" if len(rows) > 10 else ""
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:10]))}{more}"


def _attach_pictures(rows: Sequence[CatalogRow], folder: Path, remarks: _Remarks) -> None:
    for row in rows:
        image = next(iter(row.listing.get("images", ())), "")
        if image and "://" not in image:
            try:
                row.listing["pictures"] = [_store_local_picture(folder, image)]
            except RefusalError as reason:
                remarks[f"Pictures not loaded, where {reason}"].append(row.row)


def _store_local_picture(folder: Path, image: str) -> str:
    path = (folder / image).resolve()
    try:
        if not path.is_relative_to(folder) or not path.is_file():
            raise RefusalError("no such file lies in the catalog's folder")
        with path.open("rb") as file:
            return store_picture(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise RefusalError(f"the file cannot be read ({error.strerror})") from error
