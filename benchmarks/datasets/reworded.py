"""Synthetic pairs of shops: real catalogs, with their real sibling products, written two ways."""

import random
import re
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import pandas as pd

from benchmarks.datasets.files import DATASETS, read

Row = dict[str, str]

_PADDING = (
    "New",
    "Retail",
    "Premium",
    "High Performance",
    "Series",
    "Digital",
    "Original",
    "Edition",
)
_SERIES = ((1, 10), (10, 1000), (10, 1000), (10, 1000))
_UNITS = (
    (r"(\d) in\.", (r'\1"', r"\1-inch", r"\1in", r"\1 Inch")),
    (r"(\d) ft\.", (r"\1ft", r"\1-Foot", r"\1'")),
    (r"(\d)-Volt", (r"\1V", r"\1 volt")),
    (r"(\d)-Watt", (r"\1W", r"\1 watt")),
    (r"(\d) ?GB", (r"\1GB", r"\1 GB")),
    (r"\((\d+)-Pack\)", (r"Pack of \1", r"\1pk", r"\1 / Pack")),
    (r"0\.75 l", ("75 cl", "750ml", "0,75 l")),
)


@dataclass(frozen=True)
class Thing:
    title: str
    brand: str
    code: str = ""
    price: float = 0
    attributes: Row = field(default_factory=dict)


def hardware(chance: random.Random, run: int = 100, step: int = 1000) -> list[Thing]:
    """Home Depot's titles, with made-up model codes that run in series, as real ones do."""
    titles = sorted(set(read("homedepot-search/products").title))
    things, series, last, used = [], "", set[str](), set[str]()
    for start in range(0, len(titles), step):  # neighbours in the alphabet are siblings
        for title in titles[start : start + run]:
            words = set(title.split())
            if len(words & last) < 0.5 * len(words):
                letters = chance.choices(
                    string.ascii_uppercase, k=chance.choice((0, 1, 2, 2, 3, 4))
                )
                number = chance.randrange(*chance.choice(_SERIES))
                series = f"{''.join(letters)}{'-' * bool(letters)}{number}"
                price = chance.lognormvariate(4, 1)
            while (code := series + _ending(chance)) in used:
                series += chance.choice(string.digits) * (chance.random() < 0.1)
            used.add(code)
            last = words
            things.append(
                Thing(title, title.split()[0], code, price * chance.lognormvariate(0, 0.3))
            )
    return things


def scattered_hardware(chance: random.Random) -> list[Thing]:
    """A narrow range, with few siblings."""
    return hardware(chance, run=4, step=100)


def _ending(chance: random.Random) -> str:
    return f"{chance.randrange(20):02}{chance.choice(('', '', '', 'B', 'W', 'S', 'XT', 'LP'))}"


def toys(chance: random.Random) -> list[Thing]:
    titles = sorted(set(read("amazon-toys/items").title) - {""})[2000:7000]
    return [Thing(title, title.split()[0], "", chance.lognormvariate(3, 0.6)) for title in titles]


def wine(chance: random.Random) -> list[Thing]:
    """Alko's list, in Finnish, where vintages and bottle sizes are the siblings."""
    rows = pd.read_excel(
        DATASETS / "catalogs/pricelist_fi.xlsx", header=3, dtype=str, engine="calamine"
    )
    rows = rows.fillna("").drop_duplicates(["Nimi", "Pullokoko"]).sort_values("Nimi")[:5000]
    return [
        Thing(row.Nimi, row.Valmistaja, "", float(row.Hinta), {"Pullokoko": row.Pullokoko})
        for row in rows.itertuples()
    ]


def laptops(chance: random.Random) -> list[Thing]:
    """Families, whose members differ only in their attributes."""
    rows = read("laptops/flipkart", dtype=str).query("model != 'Missing'")
    rows = rows.drop_duplicates(["brand", "model", "processor_name", "ram_gb", "ssd"])
    return [
        Thing(
            f"{row.brand} {row.model} {row.processor_name} Laptop",
            row.brand,
            price=float(row.latest_price) / 80,
            attributes={"RAM": f"{row.ram_gb} GB", "SSD": f"{row.ssd} GB"},
        )
        for row in rows.itertuples()
    ]


TRADES: dict[str, Callable[[random.Random], list[Thing]]] = {
    trade.__name__: trade for trade in (hardware, scattered_hardware, toys, wine, laptops)
}


def two_shops(trade: str, *, one_in: int = 1, seed: int = 0) -> tuple[list[Row], list[Row]]:
    """A third of the things are in both, under one SKU, and a third in each alone.

    With `one_in`, the first shop has only every so many of its share, and the second all the rest.
    """
    chance = random.Random(seed)
    shops: tuple[list[Row], list[Row]] = [], []
    for number, thing in enumerate(TRADES[trade](chance)):
        absent = chance.randrange(3) if number % one_in == 0 else 0
        has_columns = chance.random() < 0.5
        for side, shop in enumerate(shops):
            if side != absent:
                written = _with_other_code(thing, chance) if side else thing
                shop.append({"sku": str(number), **reworded(written, chance, has_columns)})
    return shops


def _with_other_code(thing: Thing, chance: random.Random) -> Thing:
    """Shops leave a code out, cut it short, add to it, or give a part number in its place."""
    if not thing.code:
        return thing
    choices = {
        thing.code: 78,
        "": 9,
        thing.code.rstrip(string.ascii_uppercase): 3,
        thing.code + chance.choice(("/US", "A", "-BLK", "#ABA")): 5,
        f"{chance.randrange(1000, 9999)}B00{chance.randrange(9)}": 5,
    }
    code = chance.choices(list(choices), list(choices.values()))[0]
    return replace(thing, code=code if chance.random() < 0.9 else thing.code)


def reworded(thing: Thing, chance: random.Random, has_columns: bool = True) -> Row:
    """As some shop might list it. With a code to rely on, shops take more liberties."""
    title, attributes = thing.title, thing.attributes
    if attributes and chance.random() < 0.5:
        title, attributes = " ".join((title, *attributes.values())), {}
    for pattern, spellings in _UNITS:
        title = re.sub(pattern, chance.choice(spellings), title)
    first, *rest = title.split()
    words = [first, *_loosely(rest, chance, chance.random() * (0.5 if thing.code else 0.15))]
    row = {"brand": thing.brand} if has_columns else {}
    code = chance.choice((thing.code, thing.code, thing.code.replace("-", "")))
    if has_columns and chance.random() < 0.8:
        row["model"] = code
    if "model" not in row or chance.random() < 0.5:
        words.insert(chance.choice((1, len(words))), code)
    if chance.random() < 0.6:
        row["price"] = f"{thing.price * chance.lognormvariate(0, 0.17) + 0.01:.2f}"
    return {"title": " ".join(filter(None, words)), **row, **attributes}


def _loosely(words: list[str], chance: random.Random, liberty: float) -> Iterator[str]:
    # A number stays with the word after it.
    phrases = re.findall(r"(?:\S*\d\S* (?:x )?|Pack of )*\S+", " ".join(words))
    cut = chance.randrange(len(phrases) + 1) if chance.random() < 0.4 else 0
    for phrase in phrases[cut:] + phrases[:cut]:
        if re.search("pack|pk", phrase, re.IGNORECASE) or chance.random() > liberty:
            yield phrase
        elif phrase.isalpha() and chance.random() < 0.2:
            yield phrase[:4]
        if chance.random() < liberty / 3:
            yield chance.choice(_PADDING)
