"""When listings are matched by their text."""

from typing import Any

from core.progress import Progress
from runs.jobs import JobKind, enqueue
from runs.models import Job
from shops.models import Shop


def match_pending(shop: Shop, progress: Progress) -> None:
    """Match the shop's new and changed listings by their text. Call outside any transaction."""


def queue_matching(shop: Shop) -> None:
    """Have a worker do `match_pending`."""
    enqueue(MATCH_LISTINGS, {"shop": shop.id})


def _match(job: Job, progress: Progress) -> dict[str, Any]:
    match_pending(Shop.objects.get(id=job.arguments["shop"]), progress)
    return {}


MATCH_LISTINGS = JobKind("match listings", _match)
