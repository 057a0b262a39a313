from pathlib import Path
from typing import IO, Any

from django.core.management.base import CommandParser

from catalog.importing.formats.detection import FORMATS
from catalog.importing.importer import import_catalog
from catalog.importing.layout import ColumnMap
from catalog.importing.options import ImportOptions, Watcher
from core.commands import ImportCommand
from core.errors import RefusalError
from core.tables.report import Report
from shops.registration import shop_for_import


class Command(ImportCommand):
    help = "Import a shop's catalog. The shop is created, approved, if it is new."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--shop", required=True, metavar="SLUG")
        add("--dry-run", action="store_true", help="report, and change nothing")
        add("--format", choices=list(FORMATS), default="", help="found from the header by default")
        add(
            "--map",
            action="append",
            default=[],
            metavar="HEADING=COLUMN",
            help="what a column stands for: sku, price, attribute, ignored...; it is remembered",
        )
        add("--unlist-missing", action="store_true", help="hide the offers that the file lacks")
        add("--confirm", action="store_true", help="import even what looks like a mistake")

    def read(self, file: IO[bytes], options: dict[str, Any]) -> Report:
        if wrong := [each for each in options["map"] if "=" not in each]:
            raise RefusalError(f"--map {wrong[0]} is not written as HEADING=COLUMN.")
        chosen = ImportOptions(
            ColumnMap(options["format"], dict(each.rsplit("=", 1) for each in options["map"])),
            dry_run=options["dry_run"],
            unlist_missing=options["unlist_missing"],
            is_confirmed=lambda warning: options["confirm"],
            picture_folder=Path(options["file"]).parent,
        )
        shop = shop_for_import(options["shop"])
        report = import_catalog(file, shop, chosen, Watcher(self.progress))
        if chosen.dry_run:
            report.notes += [*report.warnings, "This was a dry run: nothing was written."]
        elif report.is_held:
            reasons = " ".join(report.warnings)
            raise RefusalError(f"Nothing was imported. {reasons} If that is meant, add --confirm.")
        return report
