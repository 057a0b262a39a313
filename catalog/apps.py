from django.apps import AppConfig


class CatalogConfig(AppConfig):
    name = "catalog"

    def ready(self) -> None:
        from catalog.categories.refiling import REFILE
        from catalog.feeds.health import PAUSE_OFFERS
        from catalog.feeds.schedule import run_due_feeds
        from catalog.matching.upkeep import MATCH_LISTINGS, queue_leftovers
        from catalog.pictures.background import FETCH_PICTURES, queue_fetching
        from catalog.saving.planned_prices import start_and_end_sales
        from catalog.shop_changes import FOLLOW_SHOP, follow_shop
        from catalog.uploads.steps import tidy_uploads
        from catalog.uploads.work import WORK_ON_UPLOAD
        from runs.jobs import register_job
        from runs.schedule import on_tick
        from shops.changes import on_shop_changed

        register_job(WORK_ON_UPLOAD)
        register_job(PAUSE_OFFERS)
        on_tick(tidy_uploads)
        on_tick(run_due_feeds)
        on_tick(start_and_end_sales)
        register_job(MATCH_LISTINGS)
        on_tick(queue_leftovers)
        register_job(FETCH_PICTURES)
        on_tick(queue_fetching)
        register_job(FOLLOW_SHOP)
        on_shop_changed(follow_shop)
        register_job(REFILE)
