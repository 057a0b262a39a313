"""Keeps the overlay small between nights, as every web process has to build its own."""

from catalog.models import CatalogChange, Product
from core.progress import Progress
from runs.models import ModelRun
from runs.refreshing import is_refreshed, refresh_now
from runs.registry import Refresh
from runs.training import Trigger, open_trainings, queue_training
from runs.versions import is_intact, live_versions, read_facts
from search.building import build_base, updated_base
from search.live import live_base
from search.reading import search_settings

# Past this, an import publishes the index itself before it returns.
MOST_CHANGES = 20_000
# Past this, similar products are found again without waiting for the night.
MOST_REWORDINGS = 2_000


def refresh_after_large_import(progress: Progress) -> None:
    if _has_changes(MOST_CHANGES):
        refresh_now("search", Trigger.CATALOG, progress)


def refreshed_index(progress: Progress) -> Refresh:
    earlier = live_base.get()
    base = updated_base(earlier, progress) if earlier else build_base(search_settings(), progress)
    return Refresh(
        base.fitted(),
        base.settings,
        {"products": Product.objects.exclude(title="").count()},
        "An import updated the index. The next run scores it and finds similar products.",
    )


def queue_rebuild_if_due() -> None:
    version = live_versions.get().get("search")
    if not (
        (version and (is_refreshed(version) or not is_intact(version) or not live_base.get()))
        or _has_changes(MOST_CHANGES)
        or _has_changes(MOST_REWORDINGS, reworded=True)
    ):
        return
    # A rebuild that failed is left to the night, not repeated every minute.
    last_run = ModelRun.objects.filter(model="search").order_by("id").last()
    if not open_trainings() and not (last_run and last_run.status == ModelRun.Status.FAILED):
        queue_training(["search"], Trigger.CATALOG)


def _has_changes(count: int, **kind: bool) -> bool:
    changes = CatalogChange.objects.filter(id__gt=_last_change_stored(), **kind)
    return changes[count - 1 :].exists()


def _last_change_stored() -> int:
    """Without opening the version, which checks every byte of it."""
    version = live_versions.get().get("search")
    try:
        return int(read_facts(version)["last_change"]) if version else 0
    except (OSError, LookupError, TypeError, ValueError):
        return 0
