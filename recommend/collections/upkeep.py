"""A new store gets its collections without waiting for the night."""

from catalog.models import Product
from recommend.collections.live import live_collections
from recommend.collections.settings import FEWEST_PRODUCTS
from runs.models import ModelRun
from runs.training import Trigger, open_trainings, queue_training

_GOOD_ENDS = ModelRun.Status.PROMOTED, ModelRun.Status.SKIPPED


def queue_training_if_outgrown() -> None:
    """When the catalog has doubled since they were found."""
    needed = max(FEWEST_PRODUCTS, 2 * live_collections().products)
    if not Product.objects.filter(price__gt=0)[needed - 1 :].exists() or open_trainings():
        return
    # A run that failed or was held back is left to the night, not repeated every minute.
    last_run = ModelRun.objects.filter(model="recommend").order_by("id").last()
    if not last_run or last_run.status in _GOOD_ENDS:
        queue_training(["recommend"], Trigger.CATALOG)
