from typing import Any

from django.utils.translation import gettext_lazy

from reviews.reading import READ_REVIEWS, wake_reader_if_needed
from runs.jobs import register_job
from runs.registry import ModelKind, Trainer, register_model
from runs.schedule import on_tick


def _trainer() -> Trainer[Any]:
    from reviews.sentiment.training import SentimentTrainer

    return SentimentTrainer()


def register() -> None:
    register_job(READ_REVIEWS)
    on_tick(wake_reader_if_needed)
    register_model(
        ModelKind(
            name="sentiment",
            title=gettext_lazy("Review sentiment"),
            summary=gettext_lazy(
                "A TF-IDF SVM that reads reviews as negative, neutral or positive."
            ),
            without_it=gettext_lazy("New reviews count by their stars alone."),
            load_trainer=_trainer,
        )
    )
