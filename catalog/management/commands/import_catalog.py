from pathlib import Path
from typing import IO, Any

from django.core.management.base import CommandParser

from catalog.importing.importer import import_catalog
from core.commands import ImportCommand
from core.tables.report import Report
from shops.registration import shop_for_import


class Command(ImportCommand):
    help = "Import a shop's catalog. The shop is created, approved, if it is new."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--shop", required=True, metavar="SLUG")
        parser.add_argument("--dry-run", action="store_true", help="report, and change nothing")

    def read(self, file: IO[bytes], options: dict[str, Any]) -> Report:
        return import_catalog(
            file,
            shop_for_import(options["shop"]),
            dry_run=options["dry_run"],
            picture_folder=Path(options["file"]).parent,
            progress=self.progress,
        )
