"""Abt and Buy as two shops. The labelled matches are not used."""

import pandas as pd

from benchmarks.commands import load
from benchmarks.datasets.files import MADE_UP, read
from benchmarks.datasets.made_up import made_up_price
from catalog.matching.identifiers import model_code


def load_abt_and_buy() -> None:
    shops = {shop: _catalog(shop) for shop in ("abt", "buy")}
    priced = pd.concat(shops.values()).query("price != '' and code != ''")
    real_prices = dict(zip(priced.code, priced.price.astype(float), strict=True))
    for (shop, rows), markup in zip(shops.items(), (1.03, 0.97), strict=True):
        missing = rows.price == ""
        # Near the other shop's price for the same code, if it has one.
        rows.loc[missing, "price"] = [
            f"{markup * real_prices.get(code, made_up_price(code or title, 150)):.2f}"
            for code, title in zip(rows.code[missing], rows.title[missing], strict=True)
        ]
        rows[MADE_UP] = missing.map(
            {True: "Department; the price at " + shop.title(), False: "Department"}
        )
        load("catalog", rows.drop(columns="code"), shop=shop)


def _catalog(shop: str) -> pd.DataFrame:
    """The files have no brand or model column, so both are read off the title."""
    offers = read(f"abt-buy/offers_{shop}", dtype=str)
    rows = offers.rename(columns={"id": "sku", "name": "title"})
    models = rows.title.map(_last_model_code)
    return rows.assign(
        brand=rows.title.str.split().str[0],
        model=models,
        code=models.map(lambda model: model_code(model) or ""),
        category="Electronics",
    )


def _last_model_code(title: str) -> str:
    return next((word for word in reversed(title.split()) if model_code(word)), "")
