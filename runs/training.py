"""The training job. Each model is fitted in a subprocess, which gives all its memory back."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from django.db import transaction
from django.db.models import BigIntegerField
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_noop

from core.bulk import exclusively
from core.errors import RefusalError
from core.processes import child_environment, python_command
from core.progress import Progress
from runs.jobs import JobKind, enqueue, perform_now
from runs.lifecycle import end_run
from runs.models import Job, ModelRun
from runs.queues import TRAINING
from runs.registry import model_kinds

_LOG_CHARACTERS = 100_000
_RUSAGE_BYTES = 1 if sys.platform == "darwin" else 1024


class Trigger(StrEnum):
    NIGHTLY = "nightly"
    ADMIN = "admin"
    COMMAND = "command"
    CATALOG = "catalog changes"


def queue_training(names: Sequence[str], trigger: Trigger, *, key: str | None = None) -> Job:
    """Queue a training. Without a key, the same request is not queued twice."""
    arguments = _arguments(names, trigger)
    if key:
        return enqueue(TRAIN, arguments, key=key)
    with exclusively("training queue"):
        same = (job for job in open_trainings() if job.arguments == arguments)
        return next(same, None) or enqueue(TRAIN, arguments)


def train_now(names: Sequence[str], trigger: Trigger, progress: Progress) -> Job:
    return perform_now(TRAIN, _arguments(names, trigger), progress)


def open_trainings() -> list[Job]:
    return list(Job.objects.filter(kind=TRAIN.name, status__in=Job.OPEN).order_by("id"))


def _arguments(names: Sequence[str], trigger: Trigger) -> dict[str, Any]:
    if unknown := [name for name in names if name not in model_kinds]:
        raise RefusalError(f"No model is called {unknown[0]!r}. Use: {', '.join(model_kinds)}.")
    return {"models": [name for name in model_kinds if name in names], "trigger": trigger.value}


def _train(job: Job, progress: Progress) -> dict[str, Any]:
    unfinished = ModelRun.Status.FAILED, ModelRun.Status.INTERRUPTED
    done = set(job.runs.exclude(status__in=unfinished).values_list("model", flat=True))
    failures = []
    for name in job.arguments["models"]:
        if name not in done:
            with transaction.atomic():
                progress(f"{name}: Starting")
                run = ModelRun.objects.create(model=name, job=job)
            if failure := _fit_in_subprocess(run, progress):
                end_run(run, ModelRun.Status.FAILED, failure)
                failures.append(f"{name}: {failure}")
    if failures:
        raise RefusalError(f"Training failed. {' '.join(failures)}")
    return {}


def _fit_in_subprocess(run: ModelRun, progress: Progress) -> str | None:
    """Keep the run's log, time and memory, and give the reason if it failed."""
    row = ModelRun.objects.filter(id=run.id)
    started = time.monotonic()
    log = line = ""
    with subprocess.Popen(
        python_command("django", "fit_run", run.id),
        env=child_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                log = f"{log}{time.monotonic() - started:6.1f}s  {line}"[-_LOG_CHARACTERS:]
                row.update(log=log)
                progress(f"{run.model}: {line.rstrip()}")
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        finally:
            process.kill()
    row.update(
        seconds=time.monotonic() - started,
        cpu_seconds=usage.ru_utime + usage.ru_stime,
        peak_memory=Coalesce(
            "peak_memory", usage.ru_maxrss * _RUSAGE_BYTES, output_field=BigIntegerField()
        ),
    )
    if process.returncode == -signal.SIGALRM:
        return gettext_noop("It ran past the time limit.")
    if process.returncode < 0:
        return f"It was killed by {signal.Signals(-process.returncode).name}."
    return (line.strip() or gettext_noop("It crashed.")) if process.returncode else None


def end_open_runs(job: Job) -> None:
    for run in job.runs.filter(status=ModelRun.Status.RUNNING):
        end_run(
            run, ModelRun.Status.INTERRUPTED, gettext_noop("It was stopped before it had finished.")
        )


TRAIN = JobKind("train", _train, queue=TRAINING, on_interruption=end_open_runs)
