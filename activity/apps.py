from django.apps import AppConfig


class ActivityConfig(AppConfig):
    name = "activity"

    def ready(self) -> None:
        from activity.choices import forget_old_guests
        from activity.queries import forget_old_queries
        from runs.schedule import on_tick

        on_tick(forget_old_queries)
        on_tick(forget_old_guests)
