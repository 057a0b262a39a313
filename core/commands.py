"""What every command shares: an open store, progress on standard error, one-line failures."""

import io
import json
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from core.errors import RefusalError
from core.sentences import in_english
from core.store import open_store
from core.tables.report import Report
from core.tables.writing import write_table

_PROBLEMS_PRINTED = 20


class StoreCommand(BaseCommand):
    requires_system_checks: list[str] = []  # they would import every page

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.prepare(options)
            return super().execute(*args, **options)
        except RefusalError as error:
            raise CommandError(str(error)) from error
        except OperationalError as error:
            raise CommandError(f"The database failed: {' '.join(str(error).split())}") from error
        except BrokenPipeError:  # as in `export_catalog | head`
            raise SystemExit(141) from None
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None

    def prepare(self, options: dict[str, Any]) -> None:
        open_store()

    def tell(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def progress(self, message: str) -> None:
        self.tell(message)


class ImportCommand(StoreCommand):
    _quiet_until = 0.0

    def progress(self, message: str) -> None:
        """At most a line a second."""
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + 1
            self.tell(message)

    def execute(self, *args: Any, **options: Any) -> Any:
        with in_english():  # the report, like the rest of the command line
            return super().execute(*args, **options)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="CSV, a workbook or a feed, packed or not")
        parser.add_argument("--json", action="store_true", help="print the report as one object")

    def read(self, file: IO[bytes], options: dict[str, Any]) -> Report:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            file = Path(options["file"]).open("rb")  # noqa: SIM115
        except OSError as error:
            raise RefusalError(f"Cannot read {options['file']}: {error.strerror}.") from error
        with file:
            report = self.read(file, options)
        for problem in report.problems[:_PROBLEMS_PRINTED]:
            self.tell(str(problem))
        if report.rejected > _PROBLEMS_PRINTED:
            self.tell(f"... and {report.rejected - _PROBLEMS_PRINTED:,} more rejected rows.")
        for note in report.notes:
            self.tell(note)
        self.stdout.write(json.dumps(report.as_dict()) if options["json"] else report.summary())
        if failure := report.failure():
            raise CommandError(failure)


class ExportCommand(StoreCommand):
    def table(self, options: dict[str, Any]) -> Iterable[Sequence[object]]:
        """The header, then the rows."""
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as under cron
        write_table(self.stdout, self.table(options))
