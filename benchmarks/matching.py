"""Matching through `import_catalog`: how right it is on labelled shops, and how fast at scale."""

import os
import random
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import pandas as pd
from django.conf import settings
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

from benchmarks.commands import load, product_ids, run
from benchmarks.datasets.catalog_files import write_csv
from benchmarks.datasets.labelled_shops import LabelledShops, Pair, abt_buy, walmart_amazon
from benchmarks.datasets.reworded import Thing, reworded
from benchmarks.datasets.varied import varied_rows
from benchmarks.figures import Figure
from benchmarks.meter import metered
from catalog.matching.queue import doubtful_matches
from catalog.models import Merge

STORED, UPLOADED, SECONDS = 500_000, 5000, 30
MERGE_RECALL = 0.70
_PEER = "nearest neighbour on character 3-4-grams, at its best threshold"


def measure() -> Iterator[Figure]:
    yield from accuracy(abt_buy(), f1=0.92, precision=0.99)
    yield from accuracy(walmart_amazon(), f1=0.87, precision=0.96)
    yield from speed()


@dataclass
class _Found:
    merged: list[Pair] = field(default_factory=list)
    queued: list[Pair] = field(default_factory=list)


def accuracy(shops: LabelledShops, *, f1: float, precision: float) -> Iterator[Figure]:
    peer = _peer_curve(shops)
    for order in (shops.names[::-1], shops.names):
        found = _Found()
        for catalogs in shops.thirds():
            _match(dict(zip(shops.names, catalogs, strict=True)), order, found)
        merged = sum(pair in shops.matches for pair in found.merged)
        right = merged + sum(pair in shops.matches for pair in found.queued)
        given, true = len(found.merged) + len(found.queued), len(shops.matches)
        name = f"{shops.title}, {order[0]} first"
        print(
            f"{name}: {true} true pairs; merged {len(found.merged)}, {merged} right; "
            f"queued {len(found.queued)}, {right - merged} right",
            file=sys.stderr,
        )
        yield Figure(
            f"{name}: F1 of merged and queued",
            2 * right / (given + true),
            _PEER,
            peer.f1.max(),
            target=f1,
        )
        yield Figure(
            f"{name}: precision of merges",
            merged / max(len(found.merged), 1),
            f"the nearest neighbour at recall {MERGE_RECALL} (0: never reached)",
            max(peer.precision[peer.recall >= MERGE_RECALL], default=0),
            target=precision,
        )
        yield Figure(
            f"{name}: recall of merges",
            merged / true,
            f"the nearest neighbour at precision {precision}",
            max(peer.recall[peer.precision >= precision], default=0),
            target=MERGE_RECALL,
        )


def _match(catalogs: dict[str, pd.DataFrame], order: tuple[str, ...], found: _Found) -> None:
    run("flush", "--noinput")
    for shop in order:
        load("catalog", catalogs[shop], shop=shop)
    left, right = catalogs
    pages = [pd.DataFrame(product_ids(shop).items(), columns=[shop, "page"]) for shop in catalogs]
    together = pages[0].merge(pages[1], on="page")
    found.merged += zip(together[left], together[right], strict=True)
    for older, newer in doubtful_matches().values_list("older__offers__sku", "newer__offers__sku"):
        found.queued.append((older, newer) if order[0] == left else (newer, older))


def _peer_curve(shops: LabelledShops) -> pd.DataFrame:
    """Precision, recall and F1 at every threshold. The peer gets the best, by the labels."""
    scored: list[tuple[float, bool]] = []
    for left, right in shops.thirds():
        grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True)
        vectors = grams.fit_transform([*left.title, *right.title])
        nearest = sp_matmul_topn(vectors[: len(left)], vectors[len(left) :].T.tocsr(), 1).tocoo()
        pairs = zip(left.sku.iloc[nearest.row], right.sku.iloc[nearest.col], strict=True)
        scored += zip(nearest.data, map(shops.matches.__contains__, pairs), strict=True)
    hits = pd.Series([hit for _, hit in sorted(scored, key=lambda each: -each[0])]).cumsum()
    given, true = hits.index + 1, len(shops.matches)
    return pd.DataFrame(
        {"precision": hits / given, "recall": hits / true, "f1": 2 * hits / (given + true)}
    )


def speed() -> Iterator[Figure]:
    """The worst case: one shop has all of the store, so no look-up keys have been built yet."""
    run("flush", "--noinput")
    chance, sample = random.Random(0), []

    def stored() -> Iterator[dict[str, str]]:
        for row in varied_rows(STORED):
            if chance.random() < UPLOADED / STORED:
                sample.append(row)
            yield {**row, "description": row["description"][:300]}

    _import("stored", stored())
    half = UPLOADED // 2
    known = [
        reworded(
            Thing(
                row["title"].removesuffix(row["model"]),
                row["brand"],
                row["model"],
                float(row["price"]),
            ),
            chance,
        )
        for row in chance.sample(sample, half)
    ]
    # Half are in the store under other words, and half are not. None has a barcode.
    rows = [*known, *islice(varied_rows(UPLOADED, seed=1), half)]
    columns = ("title", "brand", "model", "price")
    upload = [{"sku": str(n), **{c: row.get(c, "") for c in columns}} for n, row in enumerate(rows)]
    chance.shuffle(upload)
    seconds, cpu_seconds = _import("upload", iter(upload))
    print(
        f"{half:,} were in the store: {Merge.objects.count():,} merged, "
        f"{doubtful_matches().count():,} queued",
        file=sys.stderr,
    )
    yield Figure(
        f"Seconds to import and match {UPLOADED:,} rows against {STORED:,} synthetic listings",
        seconds,
        "CPU seconds of the same",
        cpu_seconds,
        lower_is_better=True,
        target=SECONDS,
    )


def _import(shop: str, rows: Iterator[dict[str, str]]) -> tuple[float, float]:
    """The whole command's seconds, by the clock and of CPU."""
    file = settings.HOME / f"{shop}.csv"
    write_csv(file, rows)
    command = sys.executable, settings.ROOT / "manage.py", "import_catalog", file, "--shop", shop
    start = time.monotonic()
    usage = metered(command, os.environ)
    return time.monotonic() - start, usage.cpu_seconds
