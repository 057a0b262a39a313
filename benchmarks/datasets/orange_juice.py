"""Dominick's Finer Foods: weekly sales of 11 cartons of orange juice in 83 shops."""

import pandas as pd

from benchmarks.commands import load
from benchmarks.datasets.files import MADE_UP, read


def weekly_sales() -> pd.DataFrame:
    """In the columns of `import_sales`, oldest first. The rivals are the shelf's other brands."""
    sales = read("orange_juice/sales").sort_values("week", kind="stable")
    return sales.assign(
        shop="dominicks-" + sales["shop"].astype(str),
        product=_skus(sales["product"]),
        cost=sales["cost"].round(2),
    ).rename(columns={"product": "sku", "competitor_min_price": "rival_price"})


def load_orange_juice(*, before_week: int | None = None) -> None:
    sales = weekly_sales()
    if before_week is not None:
        sales = sales[sales["week"] < before_week]
    cartons = _cartons()
    for shop, rows in sales.groupby("shop"):
        latest = rows.drop_duplicates("sku", keep="last")[["sku", "price", "cost"]]
        load("catalog", cartons.merge(latest), shop=shop)
    load("sales", sales)


def _cartons() -> pd.DataFrame:
    products = read("orange_juice/products")
    line = products["name"].str.replace(r" \d+ oz$", "", regex=True)
    size = products["ounces"].astype(str) + " oz"
    return pd.DataFrame(
        {
            "sku": _skus(products["product"]),
            "title": line + " Orange Juice, " + size,
            "brand": line.str.removesuffix(" Premium"),
            "model": "OJ-" + (1000 + products["product"]).astype(str),
            "category": "Grocery > Orange juice",
            "Size": size,
            MADE_UP: "Model code and category",
        }
    )


def _skus(product_numbers: pd.Series) -> pd.Series:
    return "juice-" + product_numbers.astype(str)
