"""Amazon reviews from six categories. The file names no product, so the catalog is made up."""

import pandas as pd

from benchmarks.commands import load
from benchmarks.datasets.clothing import REVIEW_COLUMNS
from benchmarks.datasets.files import MADE_UP, read
from benchmarks.datasets.made_up import made_up_price

SHOP = "amazon"


def amazon_reviews() -> pd.DataFrame:
    rows = read("amazon-reviews/reviews", dtype=str)
    return rows.rename(columns={"review_id": "id", "item_id": "sku"}).assign(shop=SHOP)


def load_amazon(reviews: pd.DataFrame, products_of: pd.DataFrame | None = None) -> None:
    items = (reviews if products_of is None else products_of).drop_duplicates("sku")
    catalog = {
        "sku": items.sku,
        "title": items.category.str.replace("_", " ") + ", item " + items.sku,
        "price": [f"{made_up_price(sku, 30):.2f}" for sku in items.sku],
        MADE_UP: "Title, price",
    }
    load("catalog", pd.DataFrame(catalog), shop=SHOP)
    load("reviews", reviews[REVIEW_COLUMNS])
