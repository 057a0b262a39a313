from collections.abc import Iterable, Sequence
from typing import Any

from django.core.management.base import CommandParser

from core.commands import ExportCommand
from core.sentences import in_english
from pricing.exporting import prices_table
from shops.registration import find_shop


class Command(ExportCommand):
    help = "Print a shop's price suggestions as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--shop", required=True, metavar="SLUG")

    def table(self, options: dict[str, Any]) -> Iterable[Sequence[object]]:
        with in_english():  # programs read it, so the store's language must not change it
            return list(prices_table(find_shop(options["shop"])))
