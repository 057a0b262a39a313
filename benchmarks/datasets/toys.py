"""Amazon's Toys and Games as one shop, with its ratings."""

import pandas as pd

from benchmarks.commands import load
from benchmarks.datasets.files import MADE_UP, read
from benchmarks.datasets.made_up import made_up_price

SHOP = "toys"


def toy_catalog() -> pd.DataFrame:
    # Shuffled, since the order of the ids gives away the order of a day's ratings.
    items = read("amazon-toys/items", dtype=str).sample(frac=1, random_state=0)
    untitled = items.title.str.strip() == ""
    return pd.DataFrame(
        {
            "sku": items["item"],
            "title": items.title.mask(untitled, "Untitled toy " + items["item"]),
            "category": items.category,
            "price": [f"{made_up_price(item, 18):.2f}" for item in items["item"]],
            MADE_UP: untitled.map({True: "Title, price", False: "Price"}),
        }
    )


def toy_ratings() -> pd.DataFrame:
    rows = read("amazon-toys/interactions", dtype={"item": str})
    return pd.DataFrame(
        {
            "customer": "toys-" + rows.user.astype(str),
            "shop": SHOP,
            "sku": rows["item"],
            "time": rows.timestamp,
            "rating": rows.rating,
        }
    )


def load_toys() -> None:
    load("catalog", toy_catalog(), shop=SHOP)
    load("reviews", toy_ratings())
