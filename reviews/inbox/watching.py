"""The job that raises alerts and counts the large trends: after new reviews, and each hour."""

from typing import Any

from django.db.models import Exists, OuterRef
from django.utils import timezone

from core.progress import Progress, silent
from reviews.inbox.alerts.raising import review_alerts
from reviews.inbox.trends.storing import store_trends
from reviews.models import Review
from runs.jobs import JobKind, enqueue
from runs.models import Job
from shops.models import Shop


def queue_watch() -> None:
    read = Review.objects.filter(is_read=True).order_by("-id")
    newest = read.values_list("id", flat=True).first()
    jobs = Job.objects.filter(kind=WATCH_REVIEWS.name)
    if newest and not jobs.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING]).exists():
        hour = f"{timezone.now():%Y-%m-%dT%H}"
        last = jobs.filter(status=Job.Status.DONE).order_by("-id").first()
        after = last.arguments["newest"] if last and last.arguments["hour"] == hour else 0
        arguments = {"hour": hour, "after": after, "newest": newest}
        enqueue(WATCH_REVIEWS, arguments, key=f"watch reviews:{hour}:{newest}")


def watch_reviews(progress: Progress = silent, *, after: int = 0) -> None:
    """Of the shops that have a review with a higher id."""
    newer = Review.objects.filter(shop=OuterRef("id"), id__gt=after)
    for shop in Shop.objects.filter(Exists(newer)).order_by("id"):
        progress(f"Watching the reviews of {shop.slug}")
        review_alerts(shop)
        store_trends(shop)


def _watch(job: Job, progress: Progress) -> dict[str, Any]:
    watch_reviews(progress, after=job.arguments["after"])
    return {}


WATCH_REVIEWS = JobKind("watch reviews", _watch)
