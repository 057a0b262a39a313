"""Importing a catalog file. Pages, the API, feeds, the command and the demo all come this way."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from catalog.cards import BATCH, catalog_write
from catalog.importing.assembling import assemble
from catalog.importing.column_maps import remember_map, remembered_map
from catalog.importing.formats.base import PRICES
from catalog.importing.layout import ColumnMap, Layout
from catalog.importing.missing import unlist_missing
from catalog.importing.news import FeedMemory
from catalog.importing.pieces import Piece, Role
from catalog.importing.staging import Staging, scratch_database
from catalog.importing.tally import CatalogReport, Tally
from catalog.matching.upkeep import match_pending
from catalog.models import Feed
from catalog.pictures.loading import load_pictures
from catalog.saving.applying import apply_record
from catalog.saving.finding import Finder, NotPlacedError
from catalog.saving.records import ListingRecord
from catalog.saving.states import Target
from catalog.saving.writing import write_targets
from core.bulk import in_turns
from core.progress import Progress, silent
from core.tables.reading import Table
from core.tables.report import Problem
from core.tables.writing import Writable, write_table
from shops.models import Shop

_after_import: list[Callable[[Progress], None]] = []


@dataclass(frozen=True)
class ImportOptions:
    column_map: ColumnMap = field(default_factory=ColumnMap)
    dry_run: bool = False
    unlist_missing: bool = False
    # Go ahead even with changes that look like mistakes.
    confirmed: bool = False
    with_costs: bool = True
    # Only with a folder may images name local files, and then only those inside it.
    picture_folder: Path | None = None
    feed: Feed | None = None


@dataclass(frozen=True)
class Watcher:
    """Those who follow an import."""

    progress: Progress = silent
    share_done: Callable[[float], None] = lambda share: None
    layout_found: Callable[[Layout], None] = lambda layout: None
    rejected_rows: Writable | None = None  # gets them as CSV, to be mended and imported again


_USUAL, _NOBODY = ImportOptions(), Watcher()


def after_import(listener: Callable[[Progress], None]) -> None:
    _after_import.append(listener)


def import_catalog(
    file: IO[bytes], shop: Shop, options: ImportOptions = _USUAL, watcher: Watcher = _NOBODY
) -> CatalogReport:
    """Add and update the shop's listings, a batch at a time. The same file twice changes nothing.

    The whole file is read before anything is written. An unsaved shop is saved with its first
    good row.
    """
    watcher.progress("Reading the file")
    layout = Layout(file, options.column_map, partial(remembered_map, shop))
    watcher.layout_found(layout)
    table = layout.table()
    with closing(scratch_database()) as database:
        run = _Import(shop, options, watcher, table.length)
        staging = Staging(database, run.pieces(layout, table))
        has_offers = shop.id and shop.offers.exists()
        listed = shop.offers.filter(price__gt=0, unlisted="").count() if has_offers else 0
        writes = not options.dry_run
        if not writes or (has_offers and not options.confirmed):
            run.go_through(staging, tally := Tally(database), writes=False)
            report = tally.finish(listed)
            writes = writes and not report.warnings
        if writes:
            run.go_through(staging, tally := Tally(database), writes=True)
            report = tally.finish(listed)
        if report.rejected and watcher.rejected_rows:
            write_table(watcher.rejected_rows, _rejected_rows(table, tally))

    report.rows, report.format = table.length, layout.format.name
    report.columns = layout.mapped_columns
    report.notes += [*run.notes(layout, report), *layout.notes()]
    if shop.status != Shop.Status.APPROVED or shop.is_away:
        report.listed_offers = 0
    if writes and shop.id:
        remember_map(shop, layout)
        report.notes += load_pictures(shop, folder=options.picture_folder)
        match_pending(shop, watcher.progress)
        for listener in _after_import:
            listener(watcher.progress)
    return report


class _Import:
    def __init__(self, shop: Shop, options: ImportOptions, watcher: Watcher, length: int) -> None:
        self._shop, self._options, self._watcher, self._length = shop, options, watcher, length
        self._rows_done = 0

    def _tell(self, doing: str, start: float, end: float) -> None:
        self._watcher.progress(f"{doing} row {self._rows_done:,} of {self._length:,}")
        self._watcher.share_done(start + (end - start) * self._rows_done / self._length)

    def pieces(self, layout: Layout, table: Table) -> Iterator[Piece]:
        for self._rows_done, piece in enumerate(layout.format.pieces(table.all_records()), 1):
            if self._rows_done % 5000 == 0:
                self._tell("Reading", 0, 0.5 if self._options.dry_run else 0.2)
            if piece.offer and not self._options.with_costs:
                piece.offer.pop("cost", None)
            yield piece

    def go_through(self, staging: Staging, tally: Tally, *, writes: bool) -> None:
        shop, options = self._shop, self._options
        stage = ("Importing", 0.3, 0.9) if writes else ("Checking", 0.2, 0.3)
        stage = ("Checking", 0.5, 1) if options.dry_run else stage
        self._rows_done = 0
        for records in in_turns(self._records(staging, tally), BATCH):
            with catalog_write() if writes else nullcontext():
                # In the transaction: a job's progress raises once the job is no longer ours.
                self._tell(*stage)
                targets = self._targets(records, staging, tally)
                memory = FeedMemory(options.feed, targets) if options.feed else None
                for target in targets:
                    apply_record(target)
                if writes and targets:
                    if not shop.id:
                        shop.save()
                    write_targets(shop, targets)
                    if memory:
                        memory.store()
            tally.count(targets)
        if options.unlist_missing and shop.id:
            progress = self._watcher.progress
            tally.report.unlisted = unlist_missing(
                shop, options.feed, tally, progress, writes=writes
            )

    def _records(self, staging: Staging, tally: Tally) -> Iterator[ListingRecord]:
        for key, pieces in staging.products():
            self._rows_done += len(pieces)
            for piece in pieces:
                if piece.role == Role.SKIPPED:
                    tally.remark(f"{piece.remark}, were passed over", piece.row)
            pieces = [each for each in pieces if each.role != Role.SKIPPED]
            if pieces and (record := assemble(key, pieces, partial(tally.reject, key))):
                yield record

    def _targets(
        self, records: Sequence[ListingRecord], staging: Staging, tally: Tally
    ) -> list[Target]:
        finder, targets = Finder(self._shop, records, staging.has), []
        for record in records:
            try:
                targets.append(finder.target(record))
            except NotPlacedError as error:
                rows = {each.row: each.fields.get("sku", "") for each in record.offers}
                for row, sku in (rows or {record.row: ""}).items():
                    problem = Problem(row, error.column, error.value[:80], error.reason)
                    tally.reject(record.key, problem, sku)
        return targets

    def notes(self, layout: Layout, report: CatalogReport) -> Iterator[str]:
        present = layout.format.present
        if report.added and present.isdisjoint(PRICES):
            yield "The file has no price column that we recognise."
        if present.isdisjoint(("title", "handle", "id")) and (report.added or report.rejected):
            so = (
                "New products are named by their descriptions"
                if report.added
                else "It adds no products"
            )
            yield f"The file has no title column that we recognise. {so}."
        if "cost" in present and not self._options.with_costs:
            yield "Costs were left out: only an owner can change them."


def _rejected_rows(table: Table, tally: Tally) -> Iterator[Sequence[str]]:
    headings = table.header.cells
    # One that was mended and rejected again has the column already.
    start = 1 if headings[0] == "Problem" else 0
    yield ["Problem", *headings[start:]]
    rows = table.header.rows()
    for wanted, problem in tally.rejected_rows():
        yield [problem, *next(cells for number, cells in rows if number == wanted)[start:]]
