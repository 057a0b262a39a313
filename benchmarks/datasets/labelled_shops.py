"""Pairs of real shops whose common products people have labelled. Nothing is added to a row."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from benchmarks.datasets.files import read

Pair = tuple[str, str]
_COLUMNS = {"id": "sku", "name": "title", "modelno": "model"}


@dataclass(frozen=True)
class LabelledShops:
    title: str
    names: tuple[str, ...]
    left: pd.DataFrame
    right: pd.DataFrame
    matches: frozenset[Pair]

    def thirds(self) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        """In each, a third of the matches keep both offers, and the others lose one."""
        for k in range(3):
            lefts = {one for one, _ in self.matches if (int(one) + k) % 3 != 2}
            gone = {other for one, other in self.matches if (int(one) + k) % 3 == 1}
            yield self.left[self.left.sku.isin(lefts)], self.right[~self.right.sku.isin(gone)]


def abt_buy() -> LabelledShops:
    return _load("abt", "buy")


def walmart_amazon() -> LabelledShops:
    return _load("walmart", "amazon")


def unscored_walmart_amazon() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The Walmart offers that no third has, and all of Amazon's. For validation."""
    walmart, amazon = (_offers("walmart-amazon", name) for name in ("walmart", "amazon"))
    scored = read("walmart-amazon/matches", dtype=str, usecols=["walmart_id"]).walmart_id
    return walmart[~walmart.sku.isin(scored)], amazon


def _offers(folder: str, shop: str) -> pd.DataFrame:
    return read(f"{folder}/offers_{shop}", dtype=str).rename(columns=_COLUMNS)


def _load(*names: str) -> LabelledShops:
    folder = "-".join(names)
    left, right = (_offers(folder, name) for name in names)
    labels = read(f"{folder}/matches", dtype=str)
    matches = frozenset(zip(labels[f"{names[0]}_id"], labels[f"{names[1]}_id"], strict=True))
    return LabelledShops(folder.title(), names, left, right, matches)
