"""A sale price holds only within its dates, and only below the regular price."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from django.utils import timezone

from catalog.cards import BATCH, catalog_write
from catalog.models import Offer
from catalog.saving.by_id import change_offers
from core.bulk import in_turns
from shops.models import Shop


def sale_terms(
    regular: int, sale: int | None, starts: datetime | None = None, ends: datetime | None = None
) -> dict[str, Any]:
    """An offer's price fields as of now, with the changes that are still to come."""
    now = timezone.now()
    if not sale or sale >= regular or (ends and ends <= max(now, starts or now)):
        return {"price": regular, "list_price": None, "planned_prices": []}
    end = [[ends.astimezone(UTC).isoformat(), regular, None]] if ends else []
    if starts and starts > now:
        start = [starts.astimezone(UTC).isoformat(), sale, regular]
        return {"price": regular, "list_price": None, "planned_prices": [start, *end]}
    return {"price": sale, "list_price": regular, "planned_prices": end}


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
