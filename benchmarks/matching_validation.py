"""The data on which matching's weights and thresholds were chosen. Not a benchmark.

python -m benchmarks.matching_validation
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchmarks.datasets.files import read, require_datasets
from benchmarks.datasets.reworded import TRADES, Row, two_shops
from benchmarks.datasets.walmart import walmart_rows
from catalog.matching.comparing.judging import Judge, Verdict
from catalog.matching.comparing.keys import listing_keys
from catalog.matching.comparing.neighbours import Keyed, Neighbours
from catalog.matching.comparing.profiles import Profile, Variant

_COLUMNS = ("sku", "title", "brand", "model", "price")


@dataclass
class Trial:
    """Two shops in memory. `is_same` takes two SKUs, and gives None for an unlabelled pair."""

    name: str
    shops: tuple[list[Row], list[Row]]
    is_same: Callable[[str, str], bool | None]
    true_pairs: int

    def __post_init__(self) -> None:
        rows = [(shop_id, row) for shop_id, shop in enumerate(self.shops) for row in shop]
        self.skus = [row["sku"] for _, row in rows]
        self.listings = [_profile(id_, *each) for id_, each in enumerate(rows)]
        keyed = Keyed.of(
            [
                (
                    each.id,
                    each.shop_id,
                    listing_keys(each.title, each.brand, each.model, each.attributes),
                )
                for each in self.listings
            ]
        )
        self.neighbours = Neighbours([keyed])

    def profiles(self, ids: Collection[int]) -> dict[int, Profile]:
        return {id_: self.listings[id_] for id_ in ids}

    def rejected(self, ids: Collection[int]) -> dict[int, list[int]]:
        return {}

    partners = rejected

    def verdicts(self) -> Iterator[tuple[Verdict, bool]]:
        for each in Judge(0, self.neighbours, self).verdicts(range(len(self.shops[0]))):
            label = self.is_same(self.skus[each.own.id], self.skus[each.other.id])
            if label is not None:
                yield each, label


def _profile(id_: int, shop_id: int, row: Row) -> Profile:
    price = round(float(row["price"]) * 100) if row.get("price") else None
    attributes = {name: value for name, value in row.items() if name not in _COLUMNS}
    names = row["title"], row.get("brand", ""), row.get("model", "")
    return Profile(id_, shop_id, *names, attributes, offers=[Variant({}, price=price)])


def trials() -> Iterator[Trial]:
    for trade, one_in in (*((trade, 1) for trade in TRADES), ("hardware", 7)):
        shops = two_shops(trade, one_in=one_in)
        in_both = set.intersection(*({row["sku"] for row in shop} for shop in shops))
        name = f"{trade}, {len(shops[0]):,} against {len(shops[1]):,} (synthetic)"
        yield Trial(name, shops, str.__eq__, len(in_both))
    # Real listings of two shops. A model labelled a sample of their nearest pairs.
    labelled = pd.read_csv(Path(__file__).parent / "datasets/beauty_labels.csv", dtype=str)
    labels = {(row.walmart, row.amazon): row.same == "1" for row in labelled.itertuples()}
    amazon = read("amazon-beauty/items", dtype=str).rename(columns={"item": "sku"})
    walmart = walmart_rows().drop_duplicates("sku")
    rows = [shop[["sku", "title", "brand"]].to_dict("records") for shop in (walmart, amazon)]
    yield Trial(
        "beauty (model-labelled)",
        (rows[0], rows[1]),
        lambda *skus: labels.get(skus),
        sum(labels.values()),
    )


def summary(trial: Trial) -> str:
    verdicts = list(trial.verdicts())
    found = [label for _, label in verdicts]
    merged = [label for each, label in verdicts if not each.doubt]
    return (
        f"{trial.name}: {trial.true_pairs} true pairs; merged or queued {len(found)}, "
        f"{sum(found)} right, F1 {2 * sum(found) / (len(found) + trial.true_pairs):.3f}; "
        f"merged {len(merged)}, {sum(merged)} right"
    )


if __name__ == "__main__":
    require_datasets()
    print(*map(summary, trials()), sep="\n")
