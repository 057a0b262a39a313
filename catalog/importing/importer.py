"""Importing a catalog file. Pages, the API, feeds, the command and the demo all come this way."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import IO

from django.utils.translation import gettext

from catalog.importing.column_maps import remember_map, remembered_map
from catalog.importing.formats.base import PRICES
from catalog.importing.layout import PROBLEM, Layout
from catalog.importing.missing import count_missing, listed_offers, unlist_missing
from catalog.importing.options import ImportOptions, Watcher
from catalog.importing.passes import Passes
from catalog.importing.pieces import Piece
from catalog.importing.staging import Staging, scratch_database
from catalog.importing.tally import CatalogReport, Tally
from catalog.matching.upkeep import match_pending
from catalog.pictures.loading import load_pictures
from core.locales import in_store_language
from core.progress import Progress
from core.tables.reading import Table
from core.tables.writing import write_table
from shops.models import Shop

_USUAL, _NOBODY = ImportOptions(), Watcher()

_after_import: list[Callable[[Progress], None]] = []


def after_import(listener: Callable[[Progress], None]) -> None:
    _after_import.append(listener)


def import_catalog(
    file: IO[bytes], shop: Shop, options: ImportOptions = _USUAL, watcher: Watcher = _NOBODY
) -> CatalogReport:
    """Add and update the shop's listings, a batch at a time. The same file twice changes nothing.

    The whole file is read before anything is written. An unsaved shop is saved with its first
    good row.
    """
    watcher.progress(gettext("Reading the file"))
    layout = Layout(file, options.column_map, partial(remembered_map, shop))
    watcher.layout_found(layout)
    table = layout.table()
    with closing(scratch_database()) as database:
        staging, tally = (
            Staging(database, _pieces(layout, table, options, watcher)),
            Tally(database),
        )
        passes = Passes(shop, staging, tally, options, watcher)
        report, writes = tally.report, not options.dry_run
        if options.dry_run or passes.can_go_wrong:
            passes.check((0.2, 0.4) if writes else (0.5, 1))
        if passes.can_go_wrong:
            if options.unlist_missing:
                report.unlisted = count_missing(shop, options.feed, tally)
            tally.warn_of_mistakes(listed_offers(shop).filter(price__gt=0).count())
            report.is_held = not all(map(options.is_confirmed, report.warnings))
            writes = writes and not report.is_held
        if writes:
            passes.write((0.4 if passes.can_go_wrong else 0.2, 0.9))
            unlist_missing(shop, tally, watcher.progress)
        tally.finish()
        if report.rejected and watcher.rejected_rows:
            write_table(watcher.rejected_rows, _rejected_rows(table, tally))

    report.rows, report.format = table.length, layout.format.name
    report.columns = layout.mapped_columns
    report.notes += [*_notes(layout.format.present, report, options), *layout.notes()]
    if shop.status != Shop.Status.APPROVED or shop.is_away:
        report.listed_offers = 0
    if writes and shop.id:
        if options.with_costs:  # or staff could have a later file show its costs as attributes
            remember_map(shop, layout)
        report.notes += load_pictures(shop, folder=options.picture_folder)
        match_pending(shop, watcher.progress)
        with in_store_language():  # what they record is for the operator
            for listener in _after_import:
                listener(watcher.progress)
    return report


def _pieces(
    layout: Layout, table: Table, options: ImportOptions, watcher: Watcher
) -> Iterator[Piece]:
    for done, piece in enumerate(layout.format.pieces(table.all_records()), 1):
        if done % 5000 == 0:
            line = gettext("Reading row %(done)s of %(rows)s")
            watcher.tell(line, done, table.length, (0, 0.5 if options.dry_run else 0.2))
        if piece.offer and not options.with_costs:
            piece.offer.pop("cost", None)
        yield piece


def _notes(columns: set[str], report: CatalogReport, options: ImportOptions) -> Iterator[str]:
    if report.added and columns.isdisjoint(PRICES):
        yield gettext("The file has no price column that we recognise.")
    if columns.isdisjoint(("title", "handle", "id")):
        if report.added:
            yield gettext(
                "The file has no title column, so new products are named by their descriptions."
            )
        elif any(each.column == "title" for each in report.problems):
            yield gettext("The file has no title column that we recognise, so it adds no products.")
    if "cost" in columns and not options.with_costs:
        yield gettext("Costs were left out: only an owner can change them.")


def _rejected_rows(table: Table, tally: Tally) -> Iterator[Sequence[str]]:
    yield [PROBLEM, *table.sure_headings()]
    rows = table.header.rows()
    for wanted, problem in tally.rejected_rows():
        yield [problem, *next(cells for number, cells in rows if number == wanted)]
