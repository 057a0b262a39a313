from typing import Any

from django.apps import AppConfig

from runs.registry import ModelKind, Trainer, register_model


def _trainer() -> Trainer[Any]:
    from recommend.training import RecommendTrainer

    return RecommendTrainer()


class RecommendConfig(AppConfig):
    name = "recommend"

    def ready(self) -> None:
        register_model(
            ModelKind(
                name="recommend",
                title="Collaborative filtering",
                summary="SVD and nearest neighbours, for products and for shops.",
                without_it="Lists go by similar text and the number of events and reviews.",
                load_trainer=_trainer,
            )
        )
