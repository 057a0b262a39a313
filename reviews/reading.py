"""Finds the sentiment and aspects of new and edited reviews, off the request."""

import math
import time
from typing import Any

from core.bulk import in_turns
from core.progress import Progress, silent
from reviews.models import Review
from runs.jobs import JobKind, enqueue_unless_waiting
from runs.models import Job

_BATCH = 2000
# A job then goes to the back of its queue, so that a backlog holds up no mail or upload.
_JOB_SECONDS = 10


def wake_reader() -> None:
    """Call it in the transaction that sets `is_read=False`."""
    enqueue_unless_waiting(READ_REVIEWS)


def wake_reader_if_needed() -> None:
    if Review.objects.filter(is_read=False).exists():
        wake_reader()


def read_waiting(progress: Progress = silent, *, seconds: float = math.inf) -> None:
    """Reads with the SVM, and leaves the unsure reviews for the transformer's own job."""
    # By listing, so that each one's totals are added up about once.
    ids = list(
        Review.objects.filter(is_read=False).order_by("listing", "id").values_list("id", flat=True)
    )
    if not ids:
        return
    # Web processes import this module, and must not load scikit-learn.
    from reviews.sentiment.labelling import label_new, mark_read, wordings_of

    deadline, done = time.monotonic() + seconds, 0
    for batch in in_turns(ids, _BATCH):
        progress(f"Reading reviews: {done:,} of {len(ids):,}")
        wordings = wordings_of(batch)
        label_new(wordings)
        mark_read(wordings)
        done += len(batch)
        if time.monotonic() > deadline:
            break


def _read(job: Job, progress: Progress) -> dict[str, Any]:
    read_waiting(progress, seconds=_JOB_SECONDS)
    wake_reader_if_needed()
    return {}


READ_REVIEWS = JobKind("read reviews", _read)
