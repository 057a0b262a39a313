"""The Walmart sample as the rows of one shop's catalog."""

import pandas as pd

from benchmarks.datasets.files import DATASETS

_COLUMNS = {
    "Product Id": "sku",
    "Product Name": "title",
    "Product Brand": "brand",
    "Product Category": "category",
    "Product Description": "description",
    "Product Price": "price",
}
_MADE_UP_PRICE = "9.99"  # for the 42 rows that have none


def walmart_rows() -> pd.DataFrame:
    """All 5,000, of which 198 repeat an earlier SKU. Titles are cut to django-oscar's limit."""
    file = next((DATASETS / "walmart-products").glob("*.tsv.gz"))
    rows = pd.read_csv(file, sep="\t", dtype=str, keep_default_na=False)
    rows = rows[list(_COLUMNS)].rename(columns=_COLUMNS)
    return rows.assign(
        title=rows.title.str[:255],
        category=rows.category.replace("", "Other"),
        price=rows.price.replace("", _MADE_UP_PRICE).map(lambda price: f"{float(price):.2f}"),
    )
