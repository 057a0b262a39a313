"""Searches of the synthetic catalog: real, generated and misspelled, some with filters."""

import random
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.datasets.files import read
from benchmarks.datasets.varied import SPECIFICATIONS
from benchmarks.datasets.walmart import walmart_rows


class Search(NamedTuple):
    query: str
    filters: dict[str, str]


def varied_searches(count: int, seed: int) -> list[Search]:
    """In equal parts: Home Depot's queries, the same with typos, two or three words of a title,
    one word of a title (so the commoner, the likelier), and a word with specifications.

    Three in ten also filter or sort.
    """
    chance = random.Random(seed)
    typed, typos = (
        read(f"homedepot-search/{name}")["query"] for name in ("queries", "queries_typo")
    )
    titles = [words for title in walmart_rows().title if len(words := _words(title)) > 2]

    def title_words(length: int) -> str:
        title = chance.choice(titles)
        start = chance.randrange(len(title) - length + 1)
        return " ".join(title[start : start + length])

    def specification() -> str:
        name = chance.choice(list(SPECIFICATIONS))
        value = chance.choice(SPECIFICATIONS[name])
        return chance.choice([f"{name} {value}", f"{value} {name}", value, "under 25"])

    kinds: list[Callable[[], str]] = [
        lambda: typed.iloc[chance.randrange(len(typed))],
        lambda: typos.iloc[chance.randrange(len(typos))],
        lambda: title_words(chance.randint(2, 3)),
        lambda: title_words(1),
        lambda: " ".join([title_words(1), *(specification() for _ in range(chance.randint(1, 2)))]),
    ]
    filters = [{"max_price": "20"}, {"sort": "price"}, {"spec": "Colour:Black", "in_stock": "1"}]
    return [
        Search(
            kinds[number % len(kinds)](), chance.choice(filters) if chance.random() < 0.3 else {}
        )
        for number in range(count)
    ]


def _words(title: str) -> list[str]:
    return [word for word in title.lower().split() if word.isalpha() and len(word) > 2]
