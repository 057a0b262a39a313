from typing import TYPE_CHECKING, Any

from django.apps import AppConfig
from django.utils.translation import gettext_lazy

if TYPE_CHECKING:
    from runs.registry import Trainer


def _load_trainer() -> "Trainer[Any]":
    from pricing.training import PricingTrainer

    return PricingTrainer()


class PricingConfig(AppConfig):
    name = "pricing"

    def ready(self) -> None:
        from pricing.model import NAME
        from runs.registry import ModelKind, register_model

        register_model(
            ModelKind(
                name=NAME,
                title=gettext_lazy("Pricing"),
                summary=gettext_lazy("Q-learning on demand fitted from each shop's own sales."),
                without_it=gettext_lazy(
                    "Sellers are offered the plain rule of matching the lowest rival."
                ),
                load_trainer=_load_trainer,
            )
        )
