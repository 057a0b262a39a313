"""The data on which matching's weights and thresholds were chosen. Not a benchmark.

python -m benchmarks.matching_validation
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchmarks.datasets.files import read, require_datasets
from benchmarks.datasets.labelled_shops import Pair, unscored_walmart_amazon
from benchmarks.datasets.reworded import TRADES, Row, two_shops
from benchmarks.datasets.walmart import walmart_rows
from catalog.matching.comparing.codes import spelled
from catalog.matching.comparing.judging import Judge, Verdict
from catalog.matching.comparing.keys import listing_keys
from catalog.matching.comparing.neighbours import Keyed, Neighbours
from catalog.matching.comparing.profiles import Profile, Variant
from catalog.matching.comparing.vocabulary import fold

_COLUMNS = ("sku", "title", "brand", "model", "price")


@dataclass
class Trial:
    """Two shops in memory. `is_same` takes two SKUs, and gives None for an unlabelled pair."""

    name: str
    shops: tuple[list[Row], list[Row]]
    is_same: Callable[[Pair], bool | None]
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
            label = self.is_same((self.skus[each.own.id], self.skus[each.other.id]))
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
        yield Trial(name, shops, lambda skus: skus[0] == skus[1], len(in_both))
    yield from real_trials()


def real_trials() -> Iterator[Trial]:
    """Real listings of two shops. A model labelled their nearest pairs, or a sample of them."""
    amazon = read("amazon-beauty/items", dtype=str).rename(columns={"item": "sku"})
    shops = walmart_rows().drop_duplicates("sku"), amazon
    walmart, amazon = (shop[["sku", "title", "brand"]].to_dict("records") for shop in shops)
    labels = _labels("beauty")
    yield Trial("beauty (model-labelled)", (walmart, amazon), labels.get, sum(labels.values()))

    walmart, amazon = (shop.to_dict("records") for shop in unscored_walmart_amazon())
    labels = _labels("electronics")
    # Amazon lists many of these twice, and a listing can have only one partner in a shop.
    partners = {one: other for (one, other), is_same in labels.items() if is_same}
    yield Trial("electronics (model-labelled)", (walmart, amazon), labels.get, len(partners))
    doubles = {other for (one, other), is_same in labels.items() if is_same}
    doubles -= set(partners.values())
    amazon = [row for row in amazon if row["sku"] not in doubles]
    yield Trial("the same, less Amazon's doubles", (walmart, amazon), labels.get, len(partners))
    walmart, amazon = ([_without_columns(row) for row in shop] for shop in (walmart, amazon))
    yield Trial("the same, with titles only", (walmart, amazon), labels.get, len(partners))


def _without_columns(row: Row) -> Row:
    """As a shop would write it that has no column for the brand or the model."""
    title, brand, model = row["title"], row["brand"], row["model"]
    if spelled(fold(brand)) not in spelled(fold(title)):
        title = f"{brand} {title}"
    if spelled(fold(model)) not in spelled(fold(title)):
        title = f"{title} - {model}"
    return {"sku": row["sku"], "title": title}


def _labels(trade: str) -> dict[Pair, bool]:
    labelled = pd.read_csv(Path(__file__).parent / f"datasets/{trade}_labels.csv", dtype=str)
    return {(row.walmart, row.amazon): row.same == "1" for row in labelled.itertuples()}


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
