"""A clothing retailer's reviews. The file names no product, so the catalog is made up."""

import pandas as pd

from benchmarks.commands import load
from benchmarks.datasets.files import MADE_UP, read
from benchmarks.datasets.made_up import made_up_price

SHOP = "clothing"
REVIEW_COLUMNS = ["id", "shop", "sku", "rating", "title", "text"]


def clothing_reviews() -> pd.DataFrame:
    rows = read("clothing-reviews/reviews", dtype=str)
    return rows.rename(columns={"review_id": "id", "item_id": "sku"}).assign(shop=SHOP)


def load_clothing(reviews: pd.DataFrame, products_of: pd.DataFrame | None = None) -> None:
    items = (reviews if products_of is None else products_of).drop_duplicates("sku")
    department = items.department.replace("", "Other")
    catalog = {
        "sku": items.sku,
        "title": "Women's " + department.str.lower() + ", style " + items.sku,
        "category": "Clothing > " + department,
        "price": [f"{made_up_price(sku, 60):.2f}" for sku in items.sku],
        MADE_UP: "Title, price",
    }
    load("catalog", pd.DataFrame(catalog), shop=SHOP)
    load("reviews", reviews[REVIEW_COLUMNS])
