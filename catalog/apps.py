from django.apps import AppConfig


class CatalogConfig(AppConfig):
    name = "catalog"

    def ready(self) -> None:
        from catalog.importing.uploads import IMPORT_UPLOAD
        from catalog.matching.upkeep import MATCH_LISTINGS
        from catalog.publishing import refresh_shop
        from runs.jobs import register_job
        from shops.registration import on_shop_changed

        register_job(IMPORT_UPLOAD)
        register_job(MATCH_LISTINGS)
        on_shop_changed(refresh_shop)
