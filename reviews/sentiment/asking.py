"""Puts the unsure reviews to the transformer. Each batch is stored, so a stop loses little."""

import fcntl
import logging
import time
from contextlib import closing
from datetime import timedelta

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from core.bulk import batches
from core.progress import Progress
from reviews.models.sentiment import TransformerState
from reviews.sentiment.answers import store_answers, stored_answers
from reviews.sentiment.labelling import fetch, relabel
from reviews.sentiment.transformer_client import TransformerClient, TransformerError
from reviews.sentiment.waiting import states, waiting_reviews

_BATCH = 256
_FIRST_PAUSE = timedelta(minutes=5)
_MOST_DOUBLINGS = 8  # about a day

logger = logging.getLogger(__name__)


def ask_transformer(progress: Progress, *, seconds: float, waits_its_turn: bool) -> None:
    """Newest first, until none waits or the time is up. A failure is recorded, and not raised."""
    if not settings.SENTIMENT_MODEL:
        return
    # A command beside a worker would load a second copy, and ask about the same reviews.
    with (settings.HOME / "transformer.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | (0 if waits_its_turn else fcntl.LOCK_NB))
        except BlockingIOError:
            return
        try:
            with closing(TransformerClient(settings.SENTIMENT_MODEL)) as transformer:
                _work_through(transformer, progress, time.monotonic() + seconds)
        except TransformerError as error:
            _record_failure(str(error))


def _work_through(transformer: TransformerClient, progress: Progress, deadline: float) -> None:
    ids = list(waiting_reviews().order_by("-pk").values_list("pk", flat=True))
    for number, batch in enumerate(batches(ids, _BATCH)):
        progress(f"Asking the transformer: {number * _BATCH:,} of {len(ids):,} unsure reviews")
        reviews = fetch(batch)
        texts = {review.words for review in reviews if review.is_read}
        if new := sorted(texts - stored_answers(texts).keys()):
            store_answers(new, transformer.evidence(new))
            _record_success(transformer.device, len(new))
        relabel(reviews)
        if time.monotonic() > deadline:
            break


def _record_success(device: str, texts: int) -> None:
    TransformerState.objects.get_or_create(model=settings.SENTIMENT_MODEL)
    states().update(
        device=device, texts_read=F("texts_read") + texts, problem="", failures=0, retry_at=None
    )


def _record_failure(problem: str) -> None:
    logger.warning("The transformer %s cannot be used: %s", settings.SENTIMENT_MODEL, problem)
    state, _ = TransformerState.objects.get_or_create(model=settings.SENTIMENT_MODEL)
    pause = _FIRST_PAUSE * 2 ** min(state.failures, _MOST_DOUBLINGS)
    states().update(problem=problem, failures=state.failures + 1, retry_at=timezone.now() + pause)
