"""Home Depot's judged test queries, through the search API."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
import pandas as pd
import tantivy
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

    peers = {"scikit-learn TF-IDF cosine": tfidf_cosine(products), "tantivy BM25": _bm25(products)}
    typed = read("homedepot-search/queries").query("split == 'test'")
    typos = read("homedepot-search/queries_typo")
    for name, queries, target in (
        ("as typed", typed, 0.40),
        ("with model-generated typos", typos[typos.query_id.isin(typed.query_id)], 0.385),
    ):
        found = list(map(ours, queries["query"]))
        theirs = {peer: list(map(search, queries["query"])) for peer, search in peers.items()}
        for peer, results in theirs.items():
            yield Figure(
                f"Home Depot NDCG@10, {name}",
                mean_ndcg(found, queries),
                peer,
                mean_ndcg(results, queries),
                target=target,
            )
        yield Figure(
            f"Home Depot queries with no results, %, {name}",
            _percent_empty(found),
            "tantivy BM25",
            _percent_empty(theirs["tantivy BM25"]),
            lower_is_better=True,
            target=0.5,
        )


@cache
def gains() -> dict[int, dict[int, float]]:
    """By query, then by product."""
    by_query: dict[int, dict[int, float]] = defaultdict(dict)
    for query, product, relevance in read("homedepot-search/judgements").itertuples(index=False):
        by_query[query][product] = 2 ** (relevance - 1) - 1
    return by_query


def best_dcg(query_id: int) -> float:
    return _dcg(sorted(gains()[query_id].values(), reverse=True)[:10])


def mean_ndcg(results: Sequence[Sequence[int]], queries: pd.DataFrame) -> float:
    scores = [
        _dcg([gains()[query_id].get(product, 0) for product in found]) / best_dcg(query_id)
        for query_id, found in zip(queries.query_id, results, strict=True)
    ]
    return float(np.mean(scores))


def _percent_empty(results: Sequence[Sequence[int]]) -> float:
    return 100 * sum(not found for found in results) / len(results)


def _dcg(gains: Sequence[float]) -> float:
    return float(sum(gain / np.log2(rank + 1) for rank, gain in enumerate(gains, 1)))


def tfidf_cosine(products: pd.DataFrame) -> Search:
    vectorizer = TfidfVectorizer(stop_words="english")
    by_term = vectorizer.fit_transform(products.title).T.tocsr()
    ids = products.product_id.to_numpy()

    def search(query: str) -> list[int]:
        scores = (vectorizer.transform([query]) @ by_term).toarray()[0]
        return [ids[at] for at in best_first(scores, 10) if scores[at] > 0]

    return search


def _bm25(products: pd.DataFrame) -> Search:
    """With English stemming, and any word may match."""
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("title", tokenizer_name="en_stem")
    schema.add_integer_field("id", stored=True)
    index = tantivy.Index(schema.build())
    writer = index.writer(num_threads=1)
    for id_, title in zip(products.product_id, products.title, strict=True):
        writer.add_document(tantivy.Document(id=id_, title=title))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(query: str) -> list[int]:
        plain = " ".join(re.findall(r"\w+", query.lower()))  # the rest is its query language
        hits = searcher.search(index.parse_query(plain, ["title"]), 10).hits
        return [searcher.doc(address)["id"][0] for _, address in hits]

    return search
