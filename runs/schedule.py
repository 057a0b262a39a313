"""What happens each minute. Beat only ticks, so a night that was missed is made up."""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from runs.jobs import recover_jobs
from runs.registry import model_kinds
from runs.training import Trigger, queue_training

logger = logging.getLogger(__name__)

_chores: list[Callable[[], None]] = []


def on_tick(chore: Callable[[], None]) -> None:
    _chores.append(chore)


def nightly_key() -> str:
    """The key of the latest night that has begun."""
    night = timezone.localtime() - timedelta(hours=settings.NIGHTLY_HOUR)
    return f"nightly:{night.date()}"


def _queue_the_night() -> None:
    queue_training(list(model_kinds), Trigger.NIGHTLY, key=nightly_key())


def tick() -> None:
    for chore in (recover_jobs, _queue_the_night, *_chores):
        try:
            chore()
        except Exception:
            logger.exception("The tick's chore %s failed", chore.__name__)
