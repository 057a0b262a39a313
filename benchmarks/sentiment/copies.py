"""How many honest reviews an import holds, and how many planted copies, beside exact matching."""

from collections.abc import Callable, Iterator
from random import Random

import pandas as pd

from benchmarks.commands import load
from benchmarks.datasets.files import read
from benchmarks.figures import Figure

_PLANTED = 500  # of each kind
_SHORTEST_PLANTED = 100  # characters
_PEER = "the same text but for case"

Disguise = Callable[[str, str, Random], str]  # of the original, with a stranger's review to hand


def _reworded(share: float) -> Disguise:
    def disguise(text: str, other: str, rng: Random) -> str:
        words = text.split()
        for at in rng.sample(range(len(words)), round(share * len(words))):
            words[at] = rng.choice(other.split())
        return " ".join(words)

    return disguise


def _shuffled(text: str, other: str, rng: Random) -> str:
    sentences = text.split(". ")
    return ". ".join(rng.sample(sentences, len(sentences)))


_DISGUISES: dict[str, Disguise] = {
    "in capitals": lambda text, other, rng: text.upper(),
    "a tenth of the words changed": _reworded(0.1),
    "a fifth of the words changed": _reworded(0.2),
    "sentences shuffled": _shuffled,
    "up to a quarter added": lambda text, other, rng: f"{text} {other[: len(text) // 4]}",
}


def measure() -> Iterator[Figure]:
    sets = {name: read(f"{name}-reviews/reviews", dtype=str) for name in ("amazon", "clothing")}
    for name, rows in sets.items():
        skus = rows.item_id.unique()
        load("catalog", pd.DataFrame({"sku": skus, "title": skus, "price": 9}), shop=name)
        reviews = rows.rename(columns={"item_id": "sku", "user_id": "customer"}).assign(shop=name)
        held = load("reviews", reviews)["held"]
        same = rows.text.str.lower().duplicated().mean()
        label = f"{name}: honest reviews held, %"
        yield Figure(label, 100 * held / len(rows), _PEER, 100 * same, True, target=0.5)
    yield from _planted(pd.concat(rows.assign(shop=name) for name, rows in sets.items()))


def _planted(rows: pd.DataFrame) -> Iterator[Figure]:
    """The settings were chosen on the training splits."""
    rows = rows[(rows.split == "test") & (rows.text.str.len() >= _SHORTEST_PLANTED)]
    rows = rows.sample(frac=1, random_state=0).rename(columns={"item_id": "sku"})
    rng, others = Random(0), list(rows.text)
    for at, (kind, disguise) in enumerate(_DISGUISES.items()):
        originals = rows.iloc[at * _PLANTED :][:_PLANTED]
        texts = [disguise(text, rng.choice(others), rng) for text in originals.text]
        held = load("reviews", originals[["shop", "sku"]].assign(text=texts))["held"]
        same = (originals.text.str.lower() == [text.lower() for text in texts]).mean()
        label = f"planted copies held, {kind}, %"
        yield Figure(label, 100 * held / _PLANTED, _PEER, 100 * same, is_judged=False)
