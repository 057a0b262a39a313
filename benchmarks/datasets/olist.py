"""Olist's real orders, from many sellers. It has no titles, and does not link a buyer's orders."""

import pandas as pd

from benchmarks.datasets.files import read


def olist_purchases() -> pd.DataFrame:
    """One row for each product of an order, oldest first, as `import_events` takes them.

    An order's time is its first shipping deadline, the only date that all orders have. A product
    keeps the seller and the price of its first sale; 4% of them later had another seller too.
    """
    units = read("olist/order_items").drop_duplicates(["order_id", "product_id"])
    units["time"] = units.groupby("order_id").shipping_limit_date.transform("min")
    units = units.sort_values(["time", "order_id"], kind="stable")
    first = units.groupby("product_id")[["seller_id", "price"]].transform("first")
    return pd.DataFrame(
        {
            "customer": "olist-" + units.order_id,
            "shop": "seller-" + first.seller_id.str[:12],
            "sku": units.product_id,
            "time": units.time,
            "event": "purchase",
            "order": units.order_id,
            "price": first.price.map("{:.2f}".format),
        }
    )


def olist_catalog(purchases: pd.DataFrame) -> pd.DataFrame:
    """Shuffled, so that ids say nothing of when a product sold."""
    categories = read("olist/products").set_index("product_id").product_category_name
    rows = purchases.drop_duplicates("sku")[["shop", "sku", "price"]].sample(frac=1, random_state=0)
    return rows.assign(
        title="Item " + rows.sku.str[:12], category=rows.sku.map(categories).str.replace("_", " ")
    )
