from typing import Any

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from runs.registry import ModelKind, Trainer, register_model


def _trainer() -> Trainer[Any]:
    from search.training import SearchTrainer

    return SearchTrainer()


class SearchConfig(AppConfig):
    name = "search"

    def ready(self) -> None:
        from catalog.importing.importer import after_import
        from runs.schedule import on_tick
        from search.upkeep import queue_rebuild_if_due, refresh_after_large_import, refreshed_index

        register_model(
            ModelKind(
                name="search",
                title=_("Search and content"),
                summary=_("TF-IDF over titles, attributes and descriptions."),
                without_it=_("Each web process indexes the catalog for itself."),
                load_trainer=_trainer,
                refresh=refreshed_index,
            )
        )
        after_import(refresh_after_large_import)
        on_tick(queue_rebuild_if_due)
