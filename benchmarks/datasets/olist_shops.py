"""Olist's sellers as the grade's records. Reviews and deliveries are known for 15,000 orders."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.datasets.files import read
from reviews.grades.features import Facts, Feature, Record
from reviews.grades.fulfilment import Parcel, outcomes
from reviews.grades.records import Fact
from reviews.grades.shelf import DISCOUNT_DAYS, Offers, shelf_figures

# It has one score for a whole order, and no review texts, list prices or dates of manufacture.
LACKING = (
    *(Feature.PRODUCT_RATING, Feature.QUALITY_REMARKS, Feature.SENTIMENT),
    *(Feature.PRICE_TO_LIST, Feature.STOCK_AGE),
)
_ON_SALE_DAYS = 90


def olist_record() -> Record:
    """Each order counts as another buyer, since the data does not link a buyer's orders."""
    units = read("olist/order_items")
    units["shop"] = pd.factorize(units.seller_id)[0]
    units["buyer"] = pd.factorize(units.order_id)[0]
    parts = units.drop_duplicates(["order_id", "shop"])[["order_id", "shop", "buyer"]]
    size = units.shop.max() + 1
    rows = defaultdict(list)
    for facts in (_reviews(parts), _deliveries(parts), _shelves(units, size)):
        for feature, *fact in facts:
            rows[feature].append(fact)
    return Record(size, {name: Facts(np.array(rows[name])) for name in rows if name not in LACKING})


def _days(times: pd.Series) -> pd.Series:
    return (pd.to_datetime(times) - pd.Timestamp(0)) / pd.Timedelta(days=1)


def _reviews(parts: pd.DataFrame) -> Iterator[Fact]:
    reviews = read("olist/order_reviews").merge(parts)
    days = _days(reviews.review_creation_date)
    for fact in zip(reviews.shop, reviews.buyer, days, reviews.review_score, strict=True):
        yield Feature.RATING, *fact
        yield Feature.RECENT_RATING, *fact


def _deliveries(parts: pd.DataFrame) -> Iterator[Fact]:
    """A cancellation has no date or author. It is taken as the shop's, on the promised day."""
    orders = read("olist/orders").merge(parts)
    promised = _days(orders.order_estimated_delivery_date) + 1
    cancelled = promised.where(orders.order_status.isin(["canceled", "unavailable"]))
    times = (
        _days(orders.order_approved_at).fillna(_days(orders.order_purchase_timestamp)),
        promised,
        _days(orders.order_delivered_carrier_date),
        _days(orders.order_delivered_customer_date),
        cancelled,
        cancelled,
    )
    for shop, buyer, *days in zip(orders.shop, orders.buyer, *times, strict=True):
        parcel = Parcel._make(None if np.isnan(each) else each for each in days)
        for feature, day, value in outcomes(parcel):
            yield feature, shop, buyer, day, value


def _shelves(units: pd.DataFrame, size: int) -> Iterator[Fact]:
    """Each week, a seller's offers are what it has lately sold, at the last price paid."""
    sales = units.assign(
        day=_days(units.shipping_limit_date), item=pd.factorize(units.product_id)[0]
    )
    sales = sales.sort_values("day", kind="stable")
    for day in np.arange(sales.day.min() + 1, sales.day.quantile(0.999), 7):
        lately = sales[sales.day.between(day - _ON_SALE_DAYS, day, inclusive="left")]
        offers = (
            lately.assign(recent=lately.price.where(lately.day >= day - DISCOUNT_DAYS))
            .groupby(["shop", "item"], as_index=False)
            .agg(price=("price", "last"), highest=("recent", "max"))
        )
        shops, items, prices, highest = (offers[name].to_numpy() for name in offers)
        unknown = np.full(len(offers), np.nan)
        shelf = Offers(shops, items, prices, unknown, highest, unknown)
        for feature, values in shelf_figures(shelf, size).items():
            for shop in np.flatnonzero(~np.isnan(values)).tolist():
                yield feature, shop, 0, day, values[shop]
