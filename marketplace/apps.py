from django.apps import AppConfig


class MarketplaceConfig(AppConfig):
    name = "marketplace"

    def ready(self) -> None:
        from marketplace.celery import prune_broker
        from runs.schedule import on_tick

        on_tick(prune_broker)
