"""Finds the sentiment and aspects of new and edited reviews, off the request."""

import math
import time
from typing import Any

from core.bulk import batches
from core.progress import Progress, silent
from orders.waking import queue_once, wake
from reviews.models import Review
from reviews.sentiment.waiting import wake_transformer_if_due
from runs.jobs import JobKind
from runs.models import Job

_BATCH = 2000
# A job then goes to the back of its queue, so that a backlog holds up no mail or upload.
_JOB_SECONDS = 10


def wake_reader() -> None:
    """Call it in the transaction that sets `is_read=False`."""
    wake(READ_REVIEWS)


def wake_reader_if_needed() -> None:
    if Review.objects.filter(is_read=False).exists():
        queue_once(READ_REVIEWS)


def read_waiting(progress: Progress = silent, *, seconds: float = math.inf) -> None:
    """Reads with the SVM, and leaves the unsure reviews for the transformer's own job."""
    # By listing, so that each one's totals are added up about once.
    unread = Review.objects.filter(is_read=False).order_by("listing", "shop", "id")
    ids = list(unread.values_list("id", flat=True))
    if not ids:
        return
    # Web processes import this module, and must not load scikit-learn.
    from reviews.sentiment.labelling import read_reviews

    deadline, done = time.monotonic() + seconds, 0
    for batch in batches(ids, _BATCH):
        progress(f"Reading reviews: {done:,} of {len(ids):,}")
        read_reviews(batch)
        done += len(batch)
        if time.monotonic() > deadline:
            break


def _read(job: Job, progress: Progress) -> dict[str, Any]:
    read_waiting(progress, seconds=_JOB_SECONDS)
    wake_reader_if_needed()
    wake_transformer_if_due()
    return {}


READ_REVIEWS = JobKind("read reviews", _read)
