from datetime import date, timedelta

import numpy as np
import pytest

from catalog.models import Offer
from pricing.model import live_pricing


class Market:
    """Shops that sell the same few articles, and sales drawn from a known demand."""

    def __init__(self, operator):
        self.operator = operator
        self.random = np.random.default_rng(0)

    def offer(self, shop, sku="kettle", **terms):
        model = f"AB-{int.from_bytes(sku.encode()) % 99_991}0"
        row = {"sku": sku, "title": sku, "brand": "Acme", "model": model, **terms}
        assert self.operator.catalog(shop, [row])["rejected"] == 0

    def sales(self, shop, sku="kettle", *, elasticity=-3, units=200, periods=60, days=7, swing=10):
        """Rows at prices around 100, which sell `units` a period at 100."""
        prices = 100 + swing * self.random.integers(-1, 2, periods)
        sold = self.random.poisson(units * (prices / 100) ** elasticity)
        first = date(2018, 1, 1)
        return [
            {"shop": shop, "sku": sku, "date": first + timedelta(at * days), "units": n, "price": p}
            for at, (n, p) in enumerate(zip(sold.tolist(), prices.tolist(), strict=True))
        ]

    def learn(self, *histories):
        for rows in histories:
            assert self.operator.load("sales", rows)["rejected"] == 0
        return self.operator.train("pricing")

    def advice(self, shop, sku="kettle"):
        rows = {row["sku"]: row for row in self.operator.export("prices", "--shop", shop)}
        return float(rows[sku]["suggested_price"]), rows[sku]["reason"]

    def plan(self, shop, sku="kettle"):
        return live_pricing.get().plan(Offer.objects.get(shop__slug=shop, sku=sku).id)

    def demand(self, shop, sku="kettle"):
        return live_pricing.get().demand(Offer.objects.get(shop__slug=shop, sku=sku).id)


@pytest.fixture
def market(operator):
    return Market(operator)
