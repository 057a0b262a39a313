"""Notes which listings have changed since they were last matched by their text."""

from collections.abc import Collection

from django.utils import timezone

from catalog.models import KeyBlock, PendingBatch

IDS_PER_BLOCK = 2000


def mark_pending(shop_id: int, listing_ids: Collection[int]) -> None:
    """Call inside the `catalog_write` that changed them."""
    PendingBatch.objects.create(shop_id=shop_id, listing_ids=list(listing_ids), time=timezone.now())
    KeyBlock.objects.filter(number__in={id_ // IDS_PER_BLOCK for id_ in listing_ids}).delete()
