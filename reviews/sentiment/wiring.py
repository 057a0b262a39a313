from typing import Any

from django.utils.translation import gettext_lazy

from runs.registry import ModelKind, Trainer, register_model


def _trainer() -> Trainer[Any]:
    from reviews.sentiment.training import SentimentTrainer

    return SentimentTrainer()


def register() -> None:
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
