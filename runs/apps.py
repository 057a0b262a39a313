from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "runs"

    def ready(self) -> None:
        from runs.jobs import register_job
        from runs.refreshing import REFRESH
        from runs.training import TRAIN

        register_job(TRAIN)
        register_job(REFRESH)
