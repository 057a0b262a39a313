"""Made-up orders and verified reviews, written straight to the tables, for grading shops.

Each shop has a steady quality, and a habit of lateness that changes once. Buyers' stars
follow both. Most leave no review, so the orders tell more than the stars do.
"""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import models
from django.utils import timezone

from accounts.customers import customer_ids
from catalog.models import Listing, Offer, Product
from core.bulk import batches, insert_for_ids
from orders.models import Line, Order, Part
from reviews.models import Review
from shops.models import Shop

_DAYS = 540
_OFFERS_OF_A_SHOP = 20
_LINES_OF_AN_ORDER = 2


def simulate_trade(shops: int, lines: int, *, reviewed: float = 0.2) -> None:
    random = np.random.default_rng(0)
    names = [f"shop-{at}" for at in range(shops)]
    shop_ids = np.array(_insert(Shop, {"slug": names, "name": names}, status="approved"))
    offers = _stock(shop_ids, random)
    count = lines // _LINES_OF_AN_ORDER
    users = list(customer_ids(f"buyer-{at}" for at in range(count // 4)).values())
    quality = random.normal(4.5, 0.2, shops)
    habits, changes = random.beta(0.5, 1, (2, shops)), random.uniform(0, _DAYS, shops)
    start = timezone.now() - timedelta(days=_DAYS + 20)
    for batch in batches(range(count), 10_000):
        sellers = random.integers(shops, size=len(batch))
        days = np.array(batch) * _DAYS / count
        lateness = np.where(days < changes[sellers], *habits[:, sellers])
        is_late = random.random(len(batch)) < lateness
        placed, shipped, delivered = (
            [start + timedelta(days=each) for each in (days + wait).tolist()]
            for wait in (0, 1 + 4 * is_late, 3 + 10 * is_late)
        )
        keys, buyers = list(map(str, batch)), random.choice(users, len(batch)).tolist()
        orders = _insert(Order, {"number": keys, "key": keys, "user": buyers}, total=2000)
        sold = {"shop": shop_ids[sellers].tolist()}
        steps = {"confirmed": placed, "shipped": shipped, "delivered": delivered}
        terms = {"goods": 2000, "delivery": 0, "return_days": 14, "max_days": 5}
        terms |= {"delivery_tax_rate": 0, "commission_rate": 0}
        parts = _insert(Part, {"order": orders, **sold, **steps}, status="delivered", **terms)
        for _ in range(_LINES_OF_AN_ORDER):
            chosen = offers[sellers, random.integers(_OFFERS_OF_A_SHOP, size=len(batch))]
            sale = {"part": parts, "offer": chosen.tolist()}
            _insert(Line, sale, price=1000, quantity=1, tax_rate=0)
        stars = random.normal(quality[sellers] - 2.5 * is_late, 1).round().clip(1, 5).tolist()
        reviews = {"key": keys, **sold, "user": buyers, "time": delivered, "rating": stars}
        written = np.flatnonzero(random.random(len(batch)) < reviewed)
        reviews = {name: [column[at] for at in written] for name, column in reviews.items()}
        _insert(Review, reviews, is_verified=True, is_read=True)


def _stock(shop_ids: Any, random: np.random.Generator) -> Any:
    """Offer ids, a row for each shop. About four shops share each product."""
    shops = shop_ids.repeat(_OFFERS_OF_A_SHOP).tolist()
    keys = list(map(str, range(len(shops))))
    products = _insert(Product, {"title": keys[::4]})
    pages = random.choice(products, len(shops)).tolist()
    listings = _insert(Listing, {"shop": shops, "key": keys, "product": pages})
    prices = random.integers(900, 1100, len(shops)).tolist()
    offers = _insert(Offer, {"shop": shops, "listing": listings, "price": prices}, list_price=1200)
    return np.reshape(offers, (len(shop_ids), -1))


def _insert(model: type[models.Model], columns: Mapping[str, list[Any]], **same: Any) -> list[int]:
    """The fields that are not given take their defaults."""
    rest = {
        field.name: field.get_default()
        for field in model._meta.concrete_fields
        if not (field.primary_key or field.generated or field.name in columns)
    } | same
    rows = ((*row, *rest.values()) for row in zip(*columns.values(), strict=True))
    return insert_for_ids(model, (*columns, *rest), rows)
