from django.apps import AppConfig
from django.urls import register_converter
from django.urls.converters import StringConverter


class ShopSlugConverter(StringConverter):
    regex = r"[-\w]+"  # Django's own slug converter is ASCII only


class ShopsConfig(AppConfig):
    name = "shops"

    def ready(self) -> None:
        from runs.schedule import on_tick
        from shops.holidays import start_and_end_holidays

        register_converter(ShopSlugConverter, "shop")
        on_tick(start_and_end_holidays)
