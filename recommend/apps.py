from typing import Any

from django.apps import AppConfig
from django.utils.translation import gettext_lazy

from runs.registry import ModelKind, Trainer, register_model


def _trainer() -> Trainer[Any]:
    from recommend.training import RecommendTrainer

    return RecommendTrainer()


class RecommendConfig(AppConfig):
    name = "recommend"

    def ready(self) -> None:
        from recommend.collections.upkeep import queue_training_if_outgrown
        from runs.schedule import on_tick

        on_tick(queue_training_if_outgrown)
        register_model(
            ModelKind(
                name="recommend",
                title=gettext_lazy("Recommendations"),
                summary=gettext_lazy(
                    "Suggests products and shops, and finds collections and shopper segments."
                ),
                without_it=gettext_lazy(
                    "Lists go by similar text and the number of events and reviews."
                ),
                load_trainer=_trainer,
            )
        )
