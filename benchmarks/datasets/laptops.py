"""Two laptop catalogs, and generated queries for their specifications with the right answers."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from benchmarks.datasets.files import read


@dataclass(frozen=True)
class Demand:
    spellings: list[str]
    is_met: pd.Series


@dataclass(frozen=True)
class Laptops:
    name: str
    # The file's own columns, and a title that states no specification.
    rows: pd.DataFrame
    demands: Callable[[pd.DataFrame, Any], Iterator[Demand]]

    def queries(self, count: int, seed: int) -> list[tuple[str, set[int]]]:
        """Each asks for one to three things that some laptop has, and comes with all that do."""
        chance = random.Random(seed)
        queries: dict[str, set[int]] = {}
        while len(queries) < count:
            row = self.rows.iloc[chance.randrange(len(self.rows))]
            demands = chance.sample(list(self.demands(self.rows, row)), chance.randint(1, 3))
            parts = [chance.choice(each.spellings) for each in demands]
            if chance.random() < 0.3:
                parts.insert(chance.choice([0, len(parts)]), chance.choice(["laptop", "laptops"]))
            query = chance.choice([" ", " ", " ", ", ", " with "]).join(parts)
            query = chance.choice([query, query, query.lower(), query.upper()])
            right = pd.concat([each.is_met for each in demands], axis=1).all(axis=1)
            queries[query] = set(self.rows.sku[right])
        return list(queries.items())


def catalogs() -> list[Laptops]:
    flipkart = read("laptops/flipkart").astype(str).rename(columns={"latest_price": "price"})
    other = read("laptops/laptops1303").astype(str).rename(columns={"Price": "price"})
    models = flipkart.model.replace("Missing", "")
    return [
        Laptops("flipkart", _listed(flipkart, flipkart.brand + " " + models), _flipkart_demands),
        Laptops("laptops1303", _listed(other, other.Company), _other_demands),
    ]


def _listed(rows: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    prices = rows.price.astype(float).round(2)
    return rows.assign(sku=rows.index, title=names + " laptop", category="Laptops", price=prices)


def _flipkart_demands(rows: pd.DataFrame, row: Any) -> Iterator[Demand]:
    def same(column: str, spellings: list[str]) -> Demand:
        return Demand(spellings, rows[column].str.casefold() == row[column].casefold())

    yield same("brand", [row.brand, f"brand {row.brand}"])
    yield same("ram_gb", _amount_of("RAM", int(row.ram_gb)))
    yield same("ram_type", [row.ram_type, f"{row.ram_type} RAM"])
    yield same("os", [row.os, f"{row.os} OS", f"OS: {row.os}"])
    yield _under(rows, row)
    for drive in ("ssd", "hdd"):
        if size := int(row[drive]):
            yield same(drive, _amount_of(drive.upper(), size))
    if size := int(row.graphic_card_gb):
        yield same("graphic_card_gb", [f"{size}GB graphics", f"{size} GB graphics card"])
    if re.fullmatch(r"Core i\d|Ryzen \d", row.processor_name):
        yield same("processor_name", _processor(row.processor_name))
    if generation := row.processor_gnrtn.removesuffix("th").replace("Missing", ""):
        spellings = ["{}th gen", "gen {}", "{}th generation", "{} gen", "Gen{}"]
        yield same("processor_gnrtn", [each.format(generation) for each in spellings])
    if row.display_size != "Missing":
        yield same("display_size", _inches(row.display_size))
    if row.Touchscreen == "Yes":
        yield same("Touchscreen", ["touchscreen", "touch screen", "touch-screen"])


def _other_demands(rows: pd.DataFrame, row: Any) -> Iterator[Demand]:
    def same(column: str, spellings: list[str]) -> Demand:
        return Demand(spellings, rows[column] == row[column])

    def holding(column: str, part: str, spellings: list[str]) -> Demand:
        return Demand(spellings, rows[column].str.contains(rf"\b{re.escape(part)}\b"))

    yield same("Company", [row.Company])
    yield same("TypeName", [row.TypeName])
    yield same("Ram", _amount_of("RAM", int(row.Ram.removesuffix("GB"))))
    yield same("Inches", _inches(row.Inches.removesuffix(".0")))
    yield same("OpSys", [row.OpSys, row.OpSys.replace(" ", "")])
    yield _under(rows, row)
    width, height = row.ScreenResolution.split()[-1].split("x")
    yield holding(
        "ScreenResolution",
        f"{width}x{height}",
        [f"{width}x{height}", f"{width} x {height}", f"resolution {width}x{height}"],
    )
    if drive := re.match(r"(\d+)([GT])B (SSD|HDD)", row.Memory):
        size = int(drive[1]) * (1024 if drive[2] == "T" else 1)
        yield holding("Memory", drive[0], _amount_of(drive[3], size))
    if family := re.search(r"Core i\d", row.Cpu):
        yield holding("Cpu", family[0], _processor(family[0]))
    if row.Gpu.startswith("Nvidia"):
        yield holding("Gpu", "Nvidia", ["Nvidia", "Nvidia GPU", "Nvidia graphics"])
    if "Touchscreen" in row.ScreenResolution:
        yield holding("ScreenResolution", "Touchscreen", ["touchscreen", "touch screen"])


def _amount_of(name: str, gigabytes: int) -> list[str]:
    sizes = [f"{gigabytes}GB", f"{gigabytes} GB", f"{gigabytes} gigabytes", str(gigabytes)]
    if gigabytes % 1024 == 0:
        sizes = [f"{gigabytes // 1024}TB", f"{gigabytes // 1024} TB", f"{gigabytes}GB"]
    forms = ["{size} {name}", "{name} {size}", "{name}: {size}", "{size} of {name}"]
    return [form.format(size=size, name=name) for size in sizes for form in forms]


def _processor(name: str) -> list[str]:
    short = [name.removeprefix("Core "), f"Intel {name}"] if name.startswith("Core") else []
    return [name, name.replace(" ", ""), name.replace(" ", "-"), f"{name} processor", *short]


def _inches(size: str) -> list[str]:
    forms = ["{} inch", '{}"', "{}-inch", "{} inches", "{}in", "{} inch screen", "{} inch display"]
    return [form.format(size) for form in forms]


def _under(rows: pd.DataFrame, row: Any) -> Demand:
    limit = (int(row.price) // 10_000 + 1) * 10_000
    spellings = [
        f"under {limit}",
        f"below {limit:,}",
        f"less than {limit}",
        f"under {limit // 1000}k",
    ]
    return Demand(spellings, rows.price <= limit)
