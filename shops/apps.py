from django.apps import AppConfig
from django.urls import register_converter
from django.urls.converters import StringConverter


class ShopSlugConverter(StringConverter):
    regex = r"[-\w]+"  # Django's own slug converter is ASCII only


class ShopsConfig(AppConfig):
    name = "shops"

    def ready(self) -> None:
        register_converter(ShopSlugConverter, "shop")
