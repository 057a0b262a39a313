from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        from reviews.inbox import wiring as inbox
        from reviews.sentiment import wiring as sentiment
        from reviews.writing import wiring as writing

        for part in (sentiment, writing, inbox):
            part.register()
