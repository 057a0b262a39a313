"""The public data sets of what shoppers chose, in one form."""

import random
import string
from dataclasses import dataclass

import pandas as pd

from benchmarks.datasets.files import read

_EVENTS = {"view": "view", "addtocart": "cart", "transaction": "purchase"}


@dataclass(frozen=True)
class Shopping:
    """A product is its position in `catalog`, which has a title and maybe a category and a brand.

    `rows` are customer, product, time in seconds, and an event or a rating. Each customer's are
    oldest first, and hold no product twice.
    """

    catalog: pd.DataFrame
    rows: pd.DataFrame


def beauty() -> Shopping:
    rows = read("amazon-beauty/interactions", dtype={"item": str})
    return _shuffled(read("amazon-beauty/items", dtype=str), rows.assign(event="purchase"))


def toys() -> Shopping:
    rows = read("amazon-toys/interactions", dtype={"item": str})
    return _shuffled(read("amazon-toys/items", dtype=str), rows)


def retailrocket() -> Shopping:
    events = read("retailrocket/events").drop_duplicates(["visitorid", "itemid"])
    events = events[events.groupby("visitorid").itemid.transform("size") >= 3]
    rows = pd.DataFrame(
        {
            "user": events.visitorid,
            "item": events.itemid,
            "timestamp": events.timestamp // 1000,
            "event": events.event.map(_EVENTS),
        }
    )
    return _shuffled(pd.DataFrame({"item": sorted(set(rows["item"])), "title": ""}), rows)


DATA_SETS = {"beauty": beauty, "toys": toys, "retailrocket": retailrocket}


def _shuffled(items: pd.DataFrame, rows: pd.DataFrame) -> Shopping:
    """The ids are dropped, as their order gives answers away. A missing title is a random word."""
    items = items.sample(frac=1, random_state=0, ignore_index=True)
    chance = random.Random(0)
    items["title"] = [
        title.strip() or "".join(chance.choices(string.ascii_lowercase, k=12))
        for title in items.title
    ]
    rows = rows.assign(product=pd.Index(items["item"]).get_indexer(rows["item"]))
    rows = rows.rename(columns={"user": "customer", "timestamp": "time"})
    return Shopping(items.drop(columns="item"), rows.drop(columns="item").reset_index(drop=True))
