"""Fills this process's store with a synthetic catalog and simulated shopping."""

from datetime import UTC, datetime

import numpy as np
import pandas as pd
from django.db import connection

from accounts.customers import customer_ids
from activity.models import Event
from benchmarks.commands import load, train
from benchmarks.datasets.simulated_shopping import simulated_events, simulated_ratings
from benchmarks.datasets.varied import varied_rows
from catalog.models import Offer
from core.arrays import Ints
from core.bulk import batches, insert_rows

SHOP = "large"
_ROWS_PER_FILE = 125_000  # all at once would be past the limit on size
_EVENTS_PER_WRITE = 500_000
_CACHE_KILOBYTES = 1_000_000  # the index of histories is written all over at once


def fill_busy_store(products: int, events: int) -> None:
    """Everything but the recommender's training."""
    parts = []
    for rows in map(pd.DataFrame, batches(varied_rows(products), _ROWS_PER_FILE)):
        load("catalog", rows, shop=SHOP)
        parts.append(rows[["sku", "category"]])
    catalog = pd.concat(parts)
    done = simulated_events(pd.factorize(catalog.category)[0], events)
    customers = np.array([f"shopper-{number}" for number in range(done.shopper.max() + 1)], object)
    users = {
        name: id_ for some in batches(customers, 10_000) for name, id_ in customer_ids(some).items()
    }
    rated = simulated_ratings(done)
    names = {"customer": customers[rated.shopper], "sku": catalog.sku.array[rated["product"]]}
    load("reviews", rated[["time", "rating"]].assign(shop=SHOP, **names))
    train("search")
    listings = dict(Offer.objects.values_list("sku", "listing"))
    _insert(done, pd.Series(customers).map(users).to_numpy(), catalog.sku.map(listings).to_numpy())


def _insert(events: pd.DataFrame, users: Ints, listings: Ints) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
    for start in range(0, len(events), _EVENTS_PER_WRITE):
        some = events[start : start + _EVENTS_PER_WRITE]
        rows = zip(
            users[some.shopper].tolist(),
            [datetime.fromtimestamp(time, UTC) for time in some.time.tolist()],
            listings[some["product"]].tolist(),
            some.kind.tolist(),
            some.visit.astype(str).where(some.kind == Event.Kind.PURCHASE, "").tolist(),
            strict=True,
        )
        fields = "user", "time", "listing", "kind", "order"
        insert_rows(Event, fields, rows, unique=fields)
