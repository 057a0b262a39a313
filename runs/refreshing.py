"""Bringing a model up to date for a caller who waits: in its own process, and with no trial."""

import time
from typing import Any

from core.errors import RefusalError
from core.progress import Progress
from runs.jobs import JobKind, perform_now
from runs.lifecycle import carry_out_refresh
from runs.models import Job, ModelRun, ModelVersion
from runs.registry import model_kinds
from runs.training import Trigger, end_open_runs


def refresh_now(name: str, trigger: Trigger, progress: Progress) -> Job:
    return perform_now(REFRESH, {"model": name, "trigger": trigger.value}, progress)


def is_refreshed(version: ModelVersion) -> bool:
    """Whether it came from a refresh, and so still lacks a whole training."""
    return Job.objects.filter(runs=version.run_id, kind=REFRESH.name).exists()


def _refresh(job: Job, progress: Progress) -> dict[str, Any]:
    kind = model_kinds[job.arguments["model"]]
    if kind.refresh is None:
        raise RefusalError(f"The {kind.name} model can only be trained whole.")
    run = ModelRun.objects.create(model=kind.name, job=job)
    started, cpu_started = time.monotonic(), time.process_time()
    carry_out_refresh(run, kind.refresh(progress))
    ModelRun.objects.filter(id=run.id).update(
        seconds=time.monotonic() - started, cpu_seconds=time.process_time() - cpu_started
    )
    return {}


REFRESH = JobKind("refresh", _refresh, on_end=end_open_runs)
