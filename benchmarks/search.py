"""Home Depot's judged test queries, through the search API."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd
from django.test import Client
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.commands import load, product_ids, train
from benchmarks.datasets.files import read
from benchmarks.figures import Figure
from core.arrays import best_first

Search = Callable[[str], Sequence[int]]


def measure() -> Iterator[Figure]:
    products = read("homedepot-search/products").sort_values("product_id")
    catalog = products.rename(columns={"product_id": "sku"}).assign(price="1.00")
    load("catalog", catalog, shop="home-depot")
    train("search")
    skus = {id_: int(sku) for sku, id_ in product_ids("home-depot").items()}
    client = Client()

    def ours(query: str) -> list[int]:
        results = client.get("/api/v1/search/", {"q": query, "limit": "10"}).json()["results"]
        return [skus[result["id"]] for result in results]

    peer = _tfidf_cosine(products)
    typed = read("homedepot-search/queries").query("split == 'test'")
    typos = read("homedepot-search/queries_typo")
    for name, queries in (
        ("as typed", typed),
        ("with model-generated typos", typos[typos.query_id.isin(typed.query_id)]),
    ):
        yield Figure(
            f"Home Depot NDCG@10, {name}",
            mean_ndcg(ours, queries),
            "scikit-learn TF-IDF cosine",
            mean_ndcg(peer, queries),
        )


def mean_ndcg(search: Search, queries: pd.DataFrame) -> float:
    judgements = read("homedepot-search/judgements")
    judged = judgements.assign(gain=2 ** (judgements.relevance - 1) - 1).groupby("query_id")
    scores = []
    for query_id, query in zip(queries.query_id, queries["query"], strict=True):
        gains = judged.get_group(query_id).set_index("product_id").gain
        found = [gains.get(product_id, 0) for product_id in search(query)]
        scores.append(_dcg(found) / _dcg(gains.nlargest(10).tolist()))
    return float(np.mean(scores))


def _dcg(gains: Sequence[float]) -> float:
    return float(sum(gain / np.log2(rank + 1) for rank, gain in enumerate(gains, 1)))


def _tfidf_cosine(products: pd.DataFrame) -> Search:
    vectorizer = TfidfVectorizer(stop_words="english")
    by_term = vectorizer.fit_transform(products.title).T.tocsr()
    ids = products.product_id.to_numpy()

    def search(query: str) -> list[int]:
        scores = (vectorizer.transform([query]) @ by_term).toarray()[0]
        return [ids[at] for at in best_first(scores, 10) if scores[at] > 0]

    return search
