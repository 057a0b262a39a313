from django.apps import AppConfig


class CatalogConfig(AppConfig):
    name = "catalog"

    def ready(self) -> None:
        from catalog.categories.refiling import REFILE
        from catalog.importing.uploads import IMPORT_UPLOAD
        from catalog.matching.upkeep import MATCH_LISTINGS
        from catalog.pictures.background import FETCH_PICTURES, queue_fetching
        from catalog.shop_changes import FOLLOW_SHOP, follow_shop
        from runs.jobs import register_job
        from runs.schedule import on_tick
        from shops.changes import on_shop_changed

        register_job(IMPORT_UPLOAD)
        register_job(MATCH_LISTINGS)
        register_job(FETCH_PICTURES)
        on_tick(queue_fetching)
        register_job(FOLLOW_SHOP)
        on_shop_changed(follow_shop)
        register_job(REFILE)
