"""When listings are matched by their text: after an import, in a job, or on the next tick."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, Max, OuterRef
from django.utils import timezone

from catalog.models import Listing, PendingBatch
from core.progress import Progress
from runs.jobs import JobKind, enqueue
from runs.models import Job
from shops.models import Shop

# For so long after its last batch, an import is taken to be still running.
_QUIET = timedelta(minutes=1)


def match_pending(shop: Shop, progress: Progress) -> None:
    """Match the shop's new and changed listings by their text. Call outside any transaction."""
    pending = PendingBatch.objects.filter(shop=shop).order_by("id")
    batch_ids = list(pending.values_list("id", flat=True))
    if not batch_ids:
        return
    if not _has_company(shop):
        # The listings of a shop that opens later will be compared with these.
        pending.filter(id__lte=batch_ids[-1]).delete()
        return
    from catalog.matching.by_text import match_by_text  # web processes do without scipy

    match_by_text(shop.id, batch_ids, progress)


def queue_matching(shop: Shop) -> None:
    """Have a worker do `match_pending`."""
    if not _is_in_hand(shop.id, Job.Status.QUEUED):
        enqueue(MATCH_LISTINGS, {"shop": shop.id})


def queue_leftovers() -> None:
    """For what a killed import, or a change with no job of its own, has left pending."""
    shops = PendingBatch.objects.values("shop").annotate(last=Max("time"))
    for shop_id in shops.filter(last__lt=timezone.now() - _QUIET).values_list("shop", flat=True):
        if not _is_in_hand(shop_id, *Job.OPEN):
            enqueue(MATCH_LISTINGS, {"shop": shop_id})


def _has_company(shop: Shop) -> bool:
    """Whether it is public, and so is another shop with listings."""
    approved = Shop.objects.filter(status=Shop.Status.APPROVED)
    others = approved.exclude(id=shop.id).filter(
        Exists(Listing.objects.filter(shop=OuterRef("id")))
    )
    return approved.filter(id=shop.id).exists() and others.exists()


def _is_in_hand(shop_id: int, *statuses: str) -> bool:
    jobs = Job.objects.filter(kind=MATCH_LISTINGS.name, status__in=statuses)
    return jobs.filter(arguments__shop=shop_id).exists()


def _match(job: Job, progress: Progress) -> dict[str, Any]:
    match_pending(Shop.objects.get(id=job.arguments["shop"]), progress)
    return {}


MATCH_LISTINGS = JobKind("match listings", _match)
