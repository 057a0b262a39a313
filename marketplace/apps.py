from django.apps import AppConfig

# Celery is imported only when these are called: most commands never need it.


def _send_message(job_id: int, queue: str) -> None:
    from marketplace.celery import app

    app.send_task("runs.perform", [job_id], queue=queue)


def _prune_broker() -> None:
    from marketplace.celery import prune_broker

    prune_broker()


class MarketplaceConfig(AppConfig):
    name = "marketplace"

    def ready(self) -> None:
        from runs.jobs import wake_workers_with
        from runs.schedule import on_tick

        wake_workers_with(_send_message)
        on_tick(_prune_broker)
