"""What a page costs with all four models live, beside django-oscar on the same catalog.

Both stores get the same tour: home, a category, a search and a product, over and over, with no
category, query or product twice. Each figure is the median, for the dearer of our two visitors.
"""

import json
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import pandas as pd
from django.conf import settings
from django.urls import reverse

from benchmarks.commands import product_ids, train
from benchmarks.datasets.walmart import walmart_rows
from benchmarks.datasets.walmart_history import REGULAR_CUSTOMER, SHOP, load_walmart_with_history
from benchmarks.figures import Figure
from benchmarks.page_meter import Stop, Visit
from benchmarks.peers import oscar
from catalog.categories import Branch
from catalog.models import Product
from search.live import live_catalog
from storefront.cards import product_url

TIMES_LESS = {"home": 20, "category": 20, "search": 5, "product": 5}
MOST_QUERIES = 8
_VISITORS = {"guest": "", "signed in": REGULAR_CUSTOMER}
_ROUNDS = 30
_WARM_UP_ROUNDS = 3
_FULL_PAGE = 30  # products: more than either store shows at once


class _Ours(NamedTuple):
    visit: Visit
    refreshes: int


def measure() -> Iterator[Figure]:
    rows = walmart_rows().drop_duplicates("sku")
    load_walmart_with_history(rows)
    if idle := [model for model, run in train().items() if run["status"] != "promoted"]:
        raise RuntimeError(f"These models are not live: {idle}")
    tour = plan_tour(rows)
    print(f"{oscar.NAME}: importing, indexing and visiting", file=sys.stderr)
    oscar.import_rows(rows, settings.HOME / "oscar")
    addresses = our_addresses(tour)
    # A machine's speed drifts, so our tours come both before and after the peer's.
    ours = {who: [_visit(addresses, customer)] for who, customer in _VISITORS.items()}
    peers = oscar.visit_pages(settings.HOME / "oscar", tour)
    for who, customer in _VISITORS.items():
        ours[who].append(_visit(addresses, customer))
    yield from _figures(tour, ours, peers)


def plan_tour(rows: pd.DataFrame) -> list[Stop]:
    """Categories and queries that fill a page. The queries are the titles' commonest word pairs."""
    chance, count = random.Random(0), _WARM_UP_ROUNDS + _ROUNDS
    paths = (path.split(" > ") for path in rows.category)
    held = Counter(" > ".join(path[: at + 1]) for path in paths for at in range(len(path)))
    ours = _branches()  # some paths are filed elsewhere here
    full = [path for path, products in held.items() if products >= _FULL_PAGE and path in ours]
    titles = (re.findall(r"\w+", title.lower()) for title in rows.title)
    pairs = Counter(
        " ".join(pair)
        for words in titles
        for pair in pairwise(words)
        if all(word.isalpha() and len(word) > 3 for word in pair)
    )
    subjects = {
        "home": [""] * count,
        "category": chance.sample(full, count),
        "search": chance.sample([pair for pair, _ in pairs.most_common(count)], count),
        "product": chance.sample(list(rows.sku), count),
    }
    return [Stop(page, subjects[page][turn]) for turn in range(count) for page in TIMES_LESS]


def our_addresses(tour: Sequence[Stop]) -> list[str]:
    ids, titles = product_ids(SHOP), dict(Product.objects.values_list("id", "title"))
    branches = _branches()

    def address(page: str, subject: str) -> str:
        if page == "product":
            return product_url(ids[subject], titles[ids[subject]])
        if page == "category":
            return reverse("category", args=[branches[subject].id, branches[subject].slug])
        return reverse("search", query={"q": subject}) if page == "search" else reverse("home")

    return [address(*stop) for stop in tour]


def _branches() -> dict[str, Branch]:
    return {each.path: each for each in live_catalog.get().shelf.tree.branches.values()}


def _visit(addresses: Sequence[str], customer: str) -> list[_Ours]:
    """In a process of its own, which remembers nothing of another visitor's pages."""
    file = settings.HOME / "addresses.json"
    file.write_text(json.dumps(addresses))
    command = sys.executable, "-m", "benchmarks.page_visits", str(file), customer
    visits = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return [_Ours(Visit(*visit), refreshes) for visit, refreshes in visits]


def _figures(
    tour: Sequence[Stop], ours: dict[str, list[list[_Ours]]], peers: Sequence[Visit]
) -> Iterator[Figure]:
    counted = range(_WARM_UP_ROUNDS * len(TIMES_LESS), len(tour))
    for page, times_less in TIMES_LESS.items():
        stops = [at for at in counted if tour[at].page == page]
        peer = _typical(page, oscar.NAME, [peers[at] for at in stops])
        cost = max(
            _typical(page, who, [turn[at].visit for turn in turns for at in stops])
            for who, turns in ours.items()
        )
        yield Figure(f"CPU ms of the {page} page", cost, oscar.NAME, peer, lower_is_better=True)
        yield Figure(f"Times less, {page} page", peer / cost, oscar.NAME, 1, target=times_less)
    visits = [turn[at] for turns in ours.values() for turn in turns for at in counted]
    peers_most = max(peers[at].queries for at in counted)
    for name, most, target in (
        (
            "Most queries of any page",
            max(each.visit.queries - each.refreshes for each in visits),
            MOST_QUERIES,
        ),
        (
            "The same, with what a process reads again once a second",
            max(each.visit.queries for each in visits),
            None,
        ),
    ):
        yield Figure(name, most, oscar.NAME, peers_most, lower_is_better=True, target=target)


def _typical(page: str, who: str, visits: Sequence[Visit]) -> float:
    cpu_ms, queries, shown = map(median, zip(*visits, strict=True))
    print(
        f"{page}, {who}: {cpu_ms:.1f} ms, {queries:g} queries, {shown:g} products", file=sys.stderr
    )
    if not shown:
        raise RuntimeError(f"The {page} page showed no products to {who}.")
    return float(cpu_ms)
