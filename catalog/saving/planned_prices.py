"""Starts and ends dated sales when their time has come."""

from collections import defaultdict
from datetime import datetime
from typing import Any

from django.utils import timezone

from catalog.cards import BATCH, catalog_write
from catalog.models import Offer
from catalog.saving.by_id import change_offers
from core.bulk import in_turns
from shops.models import Shop


def start_and_end_sales() -> None:
    now = timezone.now()
    due = Offer.objects.filter(reprice_at__lte=now)
    for batch in in_turns(list(due.values_list("id", flat=True)), BATCH):
        with catalog_write():
            changes: dict[int, dict[int, dict[str, Any]]] = defaultdict(dict)
            for id_, shop_id, plan in due.filter(id__in=batch).values_list(
                "id", "shop", "planned_prices"
            ):
                past = [step for step in plan if datetime.fromisoformat(step[0]) <= now]
                changes[shop_id][id_] = {
                    "price": past[-1][1],
                    "list_price": past[-1][2],
                    "planned_prices": plan[len(past) :],
                }
            for shop in Shop.objects.filter(id__in=changes):
                change_offers(shop, changes[shop.id])
