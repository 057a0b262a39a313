"""Keeps the overlay small between nights, as every web process has to build its own."""

from catalog.models import CatalogChange
from core.progress import Progress
from runs.models import ModelRun
from runs.training import Trigger, open_trainings, queue_training, train_now
from runs.versions import is_intact, live_versions
from search.live import live_base

# Past this, even an import by command waits for the rebuild.
MOST_CHANGES = 20_000
# New text costs each process far more than a new price does.
MOST_REWORDINGS = 2_000


def rebuild_after_large_import(progress: Progress) -> None:
    if _has_changes(MOST_CHANGES):
        train_now(["search"], Trigger.CATALOG, progress)


def queue_rebuild_if_due() -> None:
    version = live_versions.get().get("search")
    is_damaged = version is not None and not is_intact(version)
    if not (
        is_damaged or _has_changes(MOST_CHANGES) or _has_changes(MOST_REWORDINGS, reworded=True)
    ):
        return
    # A rebuild that failed is left to the night, not repeated every minute.
    last_run = ModelRun.objects.filter(model="search").order_by("id").last()
    if not open_trainings() and not (last_run and last_run.status == ModelRun.Status.FAILED):
        queue_training(["search"], Trigger.CATALOG)


def _has_changes(count: int, **kind: bool) -> bool:
    base = live_base.get()
    changes = CatalogChange.objects.filter(id__gt=base.last_change if base else 0, **kind)
    return changes[count - 1 :].exists()
