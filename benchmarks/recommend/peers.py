"""The usual libraries as rankers, each with its settings chosen on validation rows."""

import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import surprise
from implicit.cpu.als import AlternatingLeastSquares
from implicit.nearest_neighbours import BM25Recommender, CosineRecommender
from implicit.utils import ParameterWarning
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from threadpoolctl import threadpool_limits

from benchmarks.recommend.metrics import Answer, first_ten, ndcg
from benchmarks.recommend.protocols import Protocol, Split
from benchmarks.recommend.shopping import Shopping
from core.arrays import Floats, Ints

_VALIDATION_CUSTOMERS = 4000
_CUSTOMERS_AT_ONCE = 500

# From customers to their scores of every product.
Ranker = Callable[[Ints], Floats]


@dataclass(frozen=True)
class Peer:
    name: str
    fit: Callable[..., Ranker]  # takes the known rows, then the settings
    grid: Sequence[tuple[float, ...]]

    def tuned(self, split: Split, validation: Protocol) -> Ranker:
        """Chosen by holding out known rows in the same way, then refitted on all known rows."""
        trial = validation(split.known).sampled(_VALIDATION_CUSTOMERS)
        with threadpool_limits(1):
            best = self.grid[0]
            if len(self.grid) > 1:
                best = max(
                    self.grid,
                    key=lambda each: ndcg(answers_of(self.fit(trial.known, *each), trial), trial),
                )
                print(f"{self.name}: chose {best}", file=sys.stderr)
            return self.fit(split.known, *best)


def answers_of(ranker: Ranker, split: Split, among: Ints | None = None) -> list[Answer]:
    """The first ten of all products, or of those `among`, less what the customer has had."""
    products = np.arange(len(split.known.catalog)) if among is None else among
    customers, answers = split.targets.index.to_numpy(), []
    with threadpool_limits(1):
        for start in range(0, len(customers), _CUSTOMERS_AT_ONCE):
            some = slice(start, start + _CUSTOMERS_AT_ONCE)
            for scores, seen in zip(ranker(customers[some]), split.seen[some], strict=True):
                scores[seen] = -np.inf
                answers.append(first_ten(products, scores[products]))
    return answers


def _matrix(known: Shopping, decay: float = 1) -> Any:
    """Customers by products. Each row counts `decay` of the customer's next."""
    rows = known.rows
    weights = decay ** rows.groupby("customer").cumcount(ascending=False).to_numpy(np.float32)
    shape = rows.customer.max() + 1, len(known.catalog)
    return sparse.csr_matrix((weights, (rows.customer, rows["product"])), shape)


def _popularity(known: Shopping) -> Ranker:
    counts = np.bincount(known.rows["product"], minlength=len(known.catalog)).astype(np.float32)
    return lambda customers: np.tile(counts, (len(customers), 1))


def _als(known: Shopping, factors: int, regularization: float, alpha: float) -> Ranker:
    model = AlternatingLeastSquares(
        factors, regularization, alpha, iterations=10, num_threads=1, random_state=0
    )
    model.fit(_matrix(known), show_progress=False)
    return lambda customers: model.user_factors[customers] @ model.item_factors.T


def _neighbours(model: Any, known: Shopping) -> Ranker:
    matrix = _matrix(known)
    # It warns of a conversion that it makes itself, and divides by zero for an unseen product.
    with (
        warnings.catch_warnings(category=ParameterWarning, action="ignore"),
        np.errstate(all="ignore"),
    ):
        model.fit(matrix.astype(np.float64), show_progress=False)
    return lambda customers: (matrix[customers] @ model.similarity).toarray()


def _cosine(known: Shopping, neighbours: int) -> Ranker:
    return _neighbours(CosineRecommender(neighbours, num_threads=1), known)


def _bm25(known: Shopping, neighbours: int, k1: float, b: float) -> Ranker:
    return _neighbours(BM25Recommender(neighbours, k1, b, num_threads=1), known)


def _svd(known: Shopping, factors: int, regularization: float) -> Ranker:
    """Where there are no stars, a row counts as 5, and a random product for each row as 1."""
    rows, size = known.rows, len(known.catalog)
    if "rating" not in rows:
        others = np.random.default_rng(0).integers(size, size=len(rows))
        rows = pd.concat([rows.assign(rating=5), rows.assign(product=others, rating=1)])
    ratings = surprise.Dataset.load_from_df(
        rows[["customer", "product", "rating"]], surprise.Reader()
    ).build_full_trainset()
    model = surprise.SVD(factors, reg_all=regularization, random_state=0).fit(ratings)
    users = pd.Index([ratings.to_raw_uid(each) for each in ratings.all_users()])
    items = [ratings.to_raw_iid(each) for each in ratings.all_items()]
    item_factors, biases = np.zeros((size, factors)), np.zeros(size)
    item_factors[items], biases[items] = model.qi, model.bi
    return lambda customers: model.pu[users.get_indexer(customers)] @ item_factors.T + biases


def _text(known: Shopping, decay: float) -> Ranker:
    words = TfidfVectorizer(sublinear_tf=True, dtype=np.float32)
    vectors = words.fit_transform(known.catalog.agg(" ".join, axis=1))
    tastes = _matrix(known, decay) @ vectors
    return lambda customers: (tastes[customers] @ vectors.T).toarray()


POPULARITY = Peer("most popular", _popularity, [()])
IMPLICIT = (
    Peer("implicit's ALS", _als, [(32, 10, 10), (128, 30, 20), (256, 100, 60), (512, 300, 200)]),
    Peer("implicit's cosine kNN", _cosine, [(50,), (400,)]),
    Peer("implicit's BM25 kNN", _bm25, list(product((50, 400), (1.2, 100), (0.1, 0.4, 0.75)))),
)
SURPRISE = Peer("surprise's SVD", _svd, [(10, 0.2), (100, 0.02)])
TEXT = Peer("scikit-learn's TF-IDF", _text, [(0.4,), (0.7,), (1,)])
