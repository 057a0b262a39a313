"""Reads sales from the database, one batch of one shop's offers at a time."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import Count, QuerySet, TextField
from django.db.models.functions import Cast

from activity.models import Sale
from core.arrays import Floats
from pricing.demand.history import History, Sales, regular_history
from pricing.offers import priced_offers
from pricing.terms import Terms

OFFERS_PER_BATCH = 500
ROWS_PER_BATCH = 200_000


@dataclass(frozen=True)
class Batch:
    history: History
    terms: Mapping[int, Terms]


def count_sales() -> dict[int, dict[int, int]]:
    """The number of usable rows, by shop and offer."""
    counts: dict[int, dict[int, int]] = defaultdict(dict)
    by_offer = _usable_sales().values_list("offer__shop", "offer").annotate(Count("id"))
    for shop_id, offer_id, rows in by_offer.order_by("offer__shop", "offer"):
        counts[shop_id][offer_id] = rows
    return counts


def shop_batches(shop_id: int, row_counts: Mapping[int, int]) -> Iterator[Batch]:
    terms = {offer.id: offer.terms for offer in priced_offers(shop_id) if offer.id in row_counts}
    offer_ids = list(terms)
    count = math.ceil(max(len(terms) / OFFERS_PER_BATCH, sum(row_counts.values()) / ROWS_PER_BATCH))
    for number in range(count):
        # Dealt out like cards, so that each batch is a fair sample of the shop.
        batch = {offer_id: terms[offer_id] for offer_id in offer_ids[number::count]}
        if sales := _read_sales(batch):
            yield Batch(regular_history(sales), batch)


def _usable_sales() -> QuerySet[Sale]:
    """What was given away says nothing about a price."""
    return Sale.objects.filter(price__gt=0, offer__price__gt=0)


def _read_sales(terms: Mapping[int, Terms]) -> Sales | None:
    # As text, dates and drivers are decoded in bulk, several times faster than row by row.
    rows = list(
        _usable_sales()
        .filter(offer__in=list(terms))
        .order_by("offer", "date", "price")
        .values_list(
            *("offer", "units", "price", "cost", "promo", "rival_price"),
            *(Cast("date", TextField()), Cast("drivers", TextField())),
        )
    )
    if not rows:
        return None
    offer_ids, *numbers, dates, drivers = zip(*rows, strict=True)
    units, price, cost, promo, rival_price = np.array(numbers, float)
    present_cost = np.array([terms[offer_id].cost for offer_id in offer_ids], float)
    return Sales(
        offer_id=np.array(offer_ids),
        day=np.array(dates, "datetime64[D]").astype(int),
        units=units,
        price=price,
        cost=np.where(cost > 0, cost, present_cost),
        promo=promo,
        rival_price=np.where(rival_price > 0, rival_price, np.nan),
        drivers=_driver_columns(drivers),
    )


def _driver_columns(texts: Sequence[str]) -> dict[str, Floats]:
    rows = json.loads(f"[{','.join(texts)}]")
    names = set().union(*rows)
    return {name: np.array([row.get(name) for row in rows], float) for name in sorted(names)}
