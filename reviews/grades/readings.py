"""Notes what each shop's offers look like tonight, so that later nights can learn from it."""

from array import array
from collections.abc import Hashable
from datetime import datetime, timedelta
from math import isnan, nan

import numpy as np
from django.db.models import OuterRef, Subquery

from catalog.attributes import likeness
from catalog.models import Offer, PriceChange
from core.bulk import in_turns, insert_rows
from reviews.grades.cases import HORIZON_DAYS, STEP_DAYS, STEPS
from reviews.grades.shelf import DISCOUNT_DAYS, Offers, shelf_figures
from reviews.models.grades import ShelfReading

_WEEK_SECONDS = 7 * 24 * 3600
_KEPT = timedelta(days=(STEPS + 2) * STEP_DAYS + HORIZON_DAYS)


def read_shelves(now: datetime) -> None:
    offers = _offers(now)
    figures = shelf_figures(offers, offers.shops.max(initial=0) + 1)
    week = int(now.timestamp() // _WEEK_SECONDS)
    rows = (
        (shop, week, now, *(None if isnan(f[shop]) else float(f[shop]) for f in figures.values()))
        for shop in np.unique(offers.shops).tolist()
    )
    fields = ("shop", "week", "time", *figures)
    for batch in in_turns(rows, 2000):
        insert_rows(ShelfReading, fields, batch, unique=("shop", "week"), replace=True)
    ShelfReading.objects.filter(time__lt=now - _KEPT).delete()


def _offers(now: datetime) -> Offers:
    """Those that can be bought. Only what shoppers see is read: no cost, and no suggestion."""
    earlier_prices = _earlier_prices(now)
    rows = (
        Offer.objects.public()
        .filter(in_stock=True)
        .order_by("id")  # a sum's last digits depend on the order
        .values_list(
            *("id", "shop", "listing__product", "options", "condition"),
            *("price", "list_price", "manufactured"),
        )
    )
    items: dict[Hashable, int] = {}
    cells = array("d")
    for id_, shop, product, options, condition, price, list_price, made in rows.iterator():
        item = items.setdefault((product, likeness(options), condition), len(items))
        age = (now.date() - made).days if made and condition == Offer.Condition.NEW else nan
        cells.extend((shop, item, price, list_price or nan, earlier_prices.get(id_, nan), age))
    shops, item_ids, *figures = np.array(cells).reshape(-1, len(Offers._fields)).T
    return Offers(shops.astype(int), item_ids.astype(int), *figures)


def _earlier_prices(now: datetime) -> dict[int, float]:
    """By offer: the highest price that a recent change has replaced."""
    previous = PriceChange.objects.filter(offer=OuterRef("offer"), time__lt=OuterRef("time"))
    changes = (
        PriceChange.objects.filter(time__gte=now - timedelta(days=DISCOUNT_DAYS))
        .annotate(replaced=Subquery(previous.order_by("-time").values("price")[:1]))
        .values_list("offer", "replaced")
    )
    highest: dict[int, float] = {}
    for offer, price in changes.iterator():
        if price:
            highest[offer] = max(price, highest.get(offer, 0))
    return highest
