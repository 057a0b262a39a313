"""The reviews that wait for the transformer, and its job. Light enough for web processes."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from core.progress import Progress
from orders.waking import queue_once
from reviews.models import Review
from reviews.models.sentiment import TransformerState, UnsureReview
from runs.jobs import JobKind
from runs.models import Job
from runs.queues import TRAINING

# It then goes to the back of its queue, so that a backlog holds up no training.
_JOB_SECONDS = 5 * 60


def waiting_reviews() -> QuerySet[UnsureReview]:
    unanswered = UnsureReview.objects.exclude(answered_by=settings.SENTIMENT_MODEL)
    return unanswered.filter(review__is_read=True).exclude(review__status=Review.Status.REMOVED)


def states() -> QuerySet[TransformerState]:
    """The one of the transformer in use, once it has been tried."""
    return TransformerState.objects.filter(model=settings.SENTIMENT_MODEL)


def wake_transformer_if_due() -> None:
    if _is_due():
        queue_once(ASK_TRANSFORMER)


def _is_due() -> bool:
    return (
        bool(settings.SENTIMENT_MODEL)
        and waiting_reviews().exists()
        and not states().filter(retry_at__gt=timezone.now()).exists()
    )


def _ask(job: Job, progress: Progress) -> dict[str, Any]:
    from reviews.sentiment.asking import ask_transformer

    if _is_due():
        ask_transformer(progress, seconds=_JOB_SECONDS, waits_its_turn=False)
    return {}


ASK_TRANSFORMER = JobKind("ask transformer", _ask, queue=TRAINING)


@dataclass(frozen=True)
class TransformerReport:
    model: str  # empty when it is turned off
    state: TransformerState | None
    waiting: int


def transformer_report() -> TransformerReport:
    if not settings.SENTIMENT_MODEL:
        return TransformerReport("", None, 0)
    return TransformerReport(settings.SENTIMENT_MODEL, states().first(), waiting_reviews().count())
