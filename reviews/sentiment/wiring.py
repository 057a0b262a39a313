from typing import Any

from django.utils.translation import gettext_lazy

from reviews.reading import READ_REVIEWS, wake_reader_if_needed
from reviews.sentiment.waiting import ASK_TRANSFORMER, wake_transformer_if_due
from runs.jobs import register_job
from runs.models import ModelRun
from runs.registry import ModelKind, Trainer, register_model
from runs.schedule import on_tick


def _trainer() -> Trainer[Any]:
    from reviews.sentiment.training import SentimentTrainer

    return SentimentTrainer()


def _follow_run(run: ModelRun) -> None:
    from reviews.nightly import follow_run

    follow_run(run)


def register() -> None:
    register_job(READ_REVIEWS)
    register_job(ASK_TRANSFORMER)
    on_tick(wake_reader_if_needed)
    on_tick(wake_transformer_if_due)
    register_model(
        ModelKind(
            name="sentiment",
            title=gettext_lazy("Review sentiment"),
            summary=gettext_lazy(
                "A TF-IDF SVM that reads reviews as negative, neutral or positive. "
                "A transformer decides those that it is unsure of."
            ),
            without_it=gettext_lazy(
                "Reviews count by their stars, and those with none by the transformer."
            ),
            load_trainer=_trainer,
            after_run=_follow_run,
        )
    )
