"""Generated queries for laptops' specifications, through the search API. A store for each file."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from django.test import Client

from benchmarks.commands import load, product_ids, train
from benchmarks.datasets.laptops import catalogs
from benchmarks.figures import Figure
from benchmarks.search import Search, tfidf_cosine

QUERIES = 200
TEST_SEED = 0  # the rules were worked out on the queries of seeds 1 and 2


def measure(name: str, seed: int = TEST_SEED) -> Iterator[Figure]:
    (laptops,) = (each for each in catalogs() if each.name == name)
    load("catalog", laptops.rows, shop="laptops")
    train("search")
    skus = {id_: int(sku) for sku, id_ in product_ids("laptops").items()}
    client = Client()

    def ours(query: str) -> list[int]:
        results = client.get("/api/v1/search/", {"q": query, "limit": "10"}).json()["results"]
        return [skus[result["id"]] for result in results]

    records = laptops.rows.drop(columns=["sku", "price"]).to_dict("records")
    texts = [" ".join(f"{k.replace('_', ' ')} {v}" for k, v in row.items()) for row in records]
    queries = laptops.queries(QUERIES, seed)
    yield Figure(
        f"{name}: share of the first ten places that are right, on generated queries",
        share_right(ours, queries),
        "scikit-learn TF-IDF cosine",
        share_right(
            tfidf_cosine(pd.DataFrame({"product_id": laptops.rows.sku, "title": texts})), queries
        ),
        target=0.95,
    )


def share_right(search: Search, queries: Sequence[tuple[str, set[int]]]) -> float:
    """Of ten places, or of as many as there are right answers. An empty place is wrong."""
    shares = []
    for query, right in queries:
        places = min(10, len(right))
        shares.append(len(right.intersection(search(query)[:places])) / places)
    return float(np.mean(shares))
