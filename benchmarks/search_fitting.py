"""Fits the weights of search/ranking.py on Home Depot's train queries, and scores them on dev.

Run as `python -m benchmarks.search_fitting`. It never reads a test query.
"""

import json
import random
import string

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax

from benchmarks.datasets.files import read
from benchmarks.search import best_dcg, gains, mean_ndcg
from core.arrays import Floats
from search import ranking
from search.index import GONE, Index, ProductText, SearchSettings
from search.indexing import postings_in_memory
from search.neighbours import Scores
from search.query import candidates, find, interpreted

_COMPARED = 100
_FEWEST_JUDGEMENTS = 5
_PENALTY = 1e-4


def main() -> None:
    index, queries = _index(), read("homedepot-search/queries")
    train, chance = queries.query("split == 'train'"), random.Random(0)
    mistyped = train.assign(query=[_mistyped(query, chance) for query in train["query"]])
    ranking.WEIGHTS.update(fitted(index, pd.concat([train, mistyped[::3]])))
    print(json.dumps(ranking.WEIGHTS, indent=4))
    dev, typos = queries.query("split == 'dev'"), read("homedepot-search/queries_typo")
    for name, part in (("as typed", dev), ("with typos", typos[typos.query_id.isin(dev.query_id)])):
        found = [find(index, query).scores.best(10).ids.tolist() for query in part["query"]]
        print(f"dev NDCG@10, {name}: {mean_ndcg(found, part):.4f}")


def fitted(index: Index, queries: pd.DataFrame) -> dict[str, float]:
    """A softmax over each query's candidates should put its mass where the gain is."""
    tables, targets = [], []
    for query_id, query in zip(queries.query_id, queries["query"], strict=True):
        judged, meant = gains()[query_id], interpreted(index, query)
        if len(judged) < _FEWEST_JUDGEMENTS or not len(meant.known):
            continue
        ids, scores = Scores(*candidates(meant)[:2]).best(_COMPARED)
        if any(gain := [judged.get(product, 0) for product in ids.tolist()]):
            features = ranking.features(meant, ids)
            tables.append(np.column_stack([np.log(scores), *features.values()]))
            targets.append(np.array(gain) / best_dcg(query_id))

    is_real = np.arange(_COMPARED) < np.array([[len(table)] for table in tables])
    values, wanted = np.zeros((*is_real.shape, 1 + len(features))), np.zeros(is_real.shape)
    values[is_real], wanted[is_real] = np.concatenate(tables), np.concatenate(targets)
    wanted /= wanted.sum()

    def loss(weights: Floats) -> tuple[float, Floats]:
        logarithms = log_softmax(np.where(is_real, values @ weights, -1e4), axis=1)
        excess = np.exp(logarithms) * wanted.sum(axis=1, keepdims=True) - wanted
        return (
            float(_PENALTY * weights @ weights - (wanted * logarithms).sum()),
            2 * _PENALTY * weights + np.tensordot(excess, values, 2),
        )

    first, *weights = minimize(loss, np.zeros(values.shape[2]), jac=True, method="L-BFGS-B").x
    # In units of the first score, so that the result stays on its scale.
    return {name: round(each / first, 2) for name, each in zip(features, weights, strict=True)}


def _mistyped(query: str, chance: random.Random) -> str:
    """With a letter left out, added, replaced, or swapped with the next."""
    places = [at for at in range(1, len(query) - 2) if query[at - 1 : at + 3].isalpha()]
    if not places:
        return query
    at, letter = chance.choice(places), chance.choice(string.ascii_lowercase)
    one, other = query[at], query[at + 1]
    typed = chance.choice([other, letter + one + other, letter + other, other + one])
    return query[:at] + typed + query[at + 2 :]


def _index() -> Index:
    products, settings = read("homedepot-search/products"), SearchSettings()
    segment_of = np.full(products.product_id.max() + 1, GONE)
    segment_of[products.product_id] = 0
    texts = map(ProductText, products.product_id, products.title)
    return Index(settings, [postings_in_memory(texts, settings)], segment_of)


if __name__ == "__main__":
    main()
