import logging
import os
import signal
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from runs.lifecycle import carry_out
from runs.models import ModelRun

TIME_LIMIT_SECONDS = 6 * 3600


class Command(BaseCommand):
    help = "Internal: the subprocess in which a training job fits one model. Use `train`."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", type=int)

    def handle(self, *args: Any, **options: Any) -> None:
        os.nice(5)  # pages come first
        signal.alarm(TIME_LIMIT_SECONDS)
        logging.basicConfig(level=logging.INFO, format="%(message)s", force=True)
        carry_out(ModelRun.objects.get(id=options["run"]))
        # On Linux, the peak that our parent can see starts at its own.
        if sys.platform == "linux":
            kilobytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
            ModelRun.objects.filter(id=options["run"]).update(peak_memory=int(kilobytes) * 1024)
