from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "runs"

    def ready(self) -> None:
        from runs.jobs import register_job
        from runs.training import TRAIN

        register_job(TRAIN)
