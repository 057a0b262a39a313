"""Abt and Buy as two shops. The labelled matches are not used."""

import random

import pandas as pd

from benchmarks.commands import load
from benchmarks.datasets.files import MADE_UP, read
from benchmarks.datasets.made_up import made_up_price
from catalog.matching.comparing.codes import model_code


def load_abt_and_buy() -> None:
    rows = pd.concat([_catalog(shop) for shop in ("abt", "buy")], ignore_index=True)
    missing = rows.price == ""
    real_prices = rows[~missing].groupby("code").price.first().astype(float)
    for at, row in rows[missing].iterrows():
        # Near the other shop's price for the same code, if it has one.
        usual = real_prices.get(row.code, made_up_price(row.code, 150))
        rows.loc[at, "price"] = f"{usual * random.Random(at).uniform(0.93, 1.07):.2f}"
    # A shared page shows one listing's attributes, so each names all of the page's made-up prices.
    guessed_at = rows[missing].groupby("code").shop.agg(lambda s: ", ".join(s.unique()).title())
    rows[MADE_UP] = ("Department; the price at " + rows.code.map(guessed_at)).fillna("Department")
    for shop, catalog in rows.groupby("shop"):
        load("catalog", catalog.drop(columns=["code", "shop"]), shop=shop)


def _catalog(shop: str) -> pd.DataFrame:
    """The files have no brand or model column, so both are read off the title."""
    offers = read(f"abt-buy/offers_{shop}", dtype=str)
    rows = offers.rename(columns={"id": "sku", "name": "title"})
    models = rows.title.map(_last_model_code)
    return rows.assign(
        brand=rows.title.str.split().str[0],
        model=models,
        code=models.map(model_code).fillna(rows.title),
        shop=shop,
        category="Electronics",
    )


def _last_model_code(title: str) -> str:
    return next((word for word in reversed(title.split()) if model_code(word)), "")
