"""Signs that two listings with the same identifier are different things all the same."""

import re
from collections import defaultdict
from collections.abc import Mapping

from core.tables.cells import plain_name, spaced

# What a listing states, by dimension. A laptop may state two storages, or two sizes.
Variant = Mapping[str, frozenset[str]]

_DIMENSIONS = {
    word: words[0]
    for words in (
        ("colour", "color"),
        ("size", "length"),
        ("capacity", "storage", "ssd", "hdd", "volume"),
        ("memory", "ram"),
        ("processor", "cpu"),
        ("pack", "count"),
        ("flavour", "flavor", "scent"),
    )
    for word in words
}
_MEASURE = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)[ -]?(gb|tb|ml|l|oz|kg|mah|pack)\b")


def variant(title: str, attributes: Mapping[str, str]) -> Variant:
    stated = defaultdict(set)
    for name, value in attributes.items():
        for word in spaced(name).split():
            if word in _DIMENSIONS:
                with_point = re.sub(r"(?<=\d)[.,](?=\d)", "point", value)
                stated[_DIMENSIONS[word]].add(plain_name(with_point).replace("gray", "grey"))
    for amount, unit in _MEASURE.findall(title.lower()):
        if unit == "tb":
            amount, unit = float(amount) * 1000, "gb"
        stated[unit].add(f"{float(amount):g}")
    return {dimension: frozenset(values) for dimension, values in stated.items()}


def contradict(one: Variant, other: Variant) -> bool:
    """Saying less is no contradiction."""
    return any(
        not (one[dimension] <= other[dimension] or one[dimension] >= other[dimension])
        for dimension in one.keys() & other.keys()
    )
