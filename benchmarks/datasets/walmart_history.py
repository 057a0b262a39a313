"""The Walmart catalog with a simulated past, so that all four models have something to learn.

Shoppers and sales are simulated. The reviews are a clothing retailer's, dealt out at random.
"""

import numpy as np
import pandas as pd

from benchmarks.commands import load
from benchmarks.datasets.clothing import REVIEW_COLUMNS, clothing_reviews

SHOP = "walmart"
REGULAR_CUSTOMER = "shopper-0"
_SHOPPERS = 1500
_USUAL_EVENTS = 12
_REGULARS_EVENTS = 200
_REVIEWS = 5000
_OFFERS_WITH_SALES = 30
_WEEKS = 60
_START = pd.Timestamp("2024-01-01")


def load_walmart_with_history(rows: pd.DataFrame) -> None:
    chance = np.random.default_rng(0)
    load("catalog", rows, shop=SHOP)
    load("events", _events(rows, chance))
    reviews = clothing_reviews()[REVIEW_COLUMNS].head(_REVIEWS)
    load("reviews", reviews.assign(shop=SHOP, sku=chance.choice(rows.sku, len(reviews))))
    load("sales", _sales(rows.head(_OFFERS_WITH_SALES), chance))


def _events(rows: pd.DataFrame, chance: np.random.Generator) -> pd.DataFrame:
    """Each shopper keeps near one place in the catalog, as ordered by category."""
    skus = rows.sort_values("category", kind="stable").sku.to_numpy()
    shoppers = np.repeat(
        np.arange(_SHOPPERS), [_REGULARS_EVENTS, *[_USUAL_EVENTS] * (_SHOPPERS - 1)]
    )
    spread = np.where(shoppers == 0, 300, 20)
    places = chance.integers(len(skus), size=_SHOPPERS)[shoppers] + chance.normal(0, spread)
    minutes = chance.integers(_WEEKS * 7 * 24 * 60, size=len(shoppers))
    events = {
        "customer": [f"shopper-{number}" for number in shoppers],
        "shop": SHOP,
        "sku": skus[places.astype(int) % len(skus)],
        "time": _START + pd.to_timedelta(minutes, unit="min"),
        "event": chance.choice(["view", "cart", "purchase"], len(shoppers), p=[0.7, 0.15, 0.15]),
    }
    return pd.DataFrame(events)


def _sales(rows: pd.DataFrame, chance: np.random.Generator) -> pd.DataFrame:
    weeks = pd.DataFrame({"date": pd.date_range(_START, periods=_WEEKS, freq="7D")})
    sales = rows[["sku", "price"]].merge(weeks, how="cross")
    change = chance.uniform(0.8, 1.2, len(sales))
    return sales.assign(
        shop=SHOP,
        price=[f"{price:.2f}" for price in sales.price.astype(float) * change],
        units=chance.poisson(20 * change**-2),
    )
