import json
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.forms.models import model_to_dict

from core.commands import StoreCommand
from runs.models import Job, ModelRun
from runs.registry import model_kinds
from runs.training import Trigger, train_now


class Command(StoreCommand):
    help = "Do now what the night does: train, score and promote the models."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("models", nargs="*", help=f"{', '.join(model_kinds)}; all by default")
        parser.add_argument("--json", action="store_true", help="print the runs as one object")

    def handle(self, *args: Any, **options: Any) -> None:
        job = train_now(options["models"] or list(model_kinds), Trigger.COMMAND, self.progress)
        runs = job.runs.order_by("id")
        if options["json"]:
            records = {run.model: model_to_dict(run, exclude=["job", "started"]) for run in runs}
            self.stdout.write(json.dumps(records))
        else:
            for run in runs:
                self.stdout.write(_summary(run))
        if job.status != Job.Status.DONE:
            raise CommandError(job.error)


def _summary(run: ModelRun) -> str:
    outcome = run.verdict
    if run.score is not None:
        outcome = f"{run.metric} {run.score:.4f}; {run.baseline} {run.baseline_score:.4f}"
    return f"{run.model:10} {run.status:9} {outcome}"
