"""What follows each run of the sentiment model, whether or not it gave a new version."""

import logging

from reviews.grades.nightly import grade_shops
from reviews.opinions.nightly import update_opinions
from reviews.reading import read_waiting
from reviews.sentiment.asking import ask_transformer
from reviews.sentiment.waiting import states, wake_transformer_if_due
from runs.models import ModelRun
from runs.training import Trigger

# A run may take six hours in all.
_COMMAND_SECONDS = 5 * 3600

logger = logging.getLogger(__name__)


def follow_run(run: ModelRun) -> None:
    try:
        read_waiting(logger.info)
        states().update(retry_at=None)
        if run.job.arguments.get("trigger") in (Trigger.NIGHTLY, Trigger.ADMIN):
            wake_transformer_if_due()  # the other models need not wait for it
        else:  # a command counts on no worker
            ask_transformer(logger.info, seconds=_COMMAND_SECONDS, waits_its_turn=True)
    finally:
        update_opinions()
        grade_shops()
