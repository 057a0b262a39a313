from collections.abc import Iterator, Sequence
from typing import Any

from django.core.management.base import CommandError, CommandParser

from accounts.models import User
from core.bulk import batches
from core.commands import ExportCommand
from recommend.history import shopper_histories
from recommend.lists import Lists
from search.live import live_catalog


class Command(ExportCommand):
    help = "Print, for every customer with a history, the list that their home page shows today."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--top", type=int, default=10, metavar="N")

    def table(self, options: dict[str, Any]) -> Iterator[Sequence[object]]:
        if options["top"] < 1:
            raise CommandError("--top must be at least 1.")
        yield "customer", "rank", "product_id"
        catalog = live_catalog.get()
        references = dict(User.objects.order_by("id").values_list("id", "reference"))
        for number, ids in enumerate(batches(references, 1000)):
            self.progress(f"Customer {number * 1000 + len(ids):,} of {len(references):,}")
            for id_, history in shopper_histories(ids).items():
                products = Lists(history, catalog).for_you_ids(limit=options["top"])
                for rank, product_id in enumerate(products, 1):
                    yield references[id_], rank, product_id
