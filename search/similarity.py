"""Building nearest-neighbour tables. For training only: it imports scipy and scikit-learn."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sparse_dot_topn import sp_matmul_topn

from search.index import inverse_frequency
from search.marks import WORD
from search.neighbours import NO_ROWS, SparseRows
from search.postings import Postings

_TERMS_COMPARED = 24
_MULTIPLICATIONS = 10**9
_FEWEST_PER_TERM = 100


def strongest(matrix: Any, count: int) -> Any:
    """Keep the `count` largest entries of each row."""
    matrix = sparse.csr_matrix(matrix, dtype=np.float32)
    if not matrix.nnz:
        return matrix
    identity = sparse.identity(matrix.shape[1], np.float32, "csr")
    return sp_matmul_topn(matrix, identity, top_n=count, density=_density(matrix, count))


def nearest(items: Any, features: Any, count: int) -> Any:
    """The `count` largest entries in each row of `items @ features`, the diagonal left out."""
    items, features = (sparse.csr_matrix(each, dtype=np.float32) for each in (items, features))
    if not items.nnz:
        return sparse.csr_matrix((items.shape[0],) * 2, dtype=np.float32)
    found = sp_matmul_topn(items, features, top_n=count + 1, threshold=1e-6)
    found = found - sparse.diags(found.diagonal())
    found.eliminate_zeros()
    return found.tocsr()


def word_weights(postings: Postings, size: int, flag: int = WORD) -> Any:
    """By term and product, where the term has this flag. Codes and pairs of words are no WORD."""
    rows = postings.rows
    weights = rows.values.astype(np.uint8) * (rows.values & flag > 0)
    by_term = sparse.csr_matrix((weights, rows.ids, rows.starts), (len(postings.terms), size))
    by_term = by_term.astype(np.float32)  # a copy, as the postings cannot be written to
    by_term.eliminate_zeros()
    return by_term


def similar_products(postings: Postings, size: int, count: int) -> SparseRows:
    """Each product's nearest by TF-IDF cosine. `size` is one more than the highest product id."""
    by_term = word_weights(postings, size)
    by_term = by_term[np.diff(by_term.indptr) > 0]
    if not by_term.nnz:
        return NO_ROWS
    rarity = inverse_frequency(np.diff(by_term.indptr), len(np.unique(postings.rows.ids)))
    vectors = normalize(by_term.T @ sparse.diags(rarity.astype(np.float32))).tocsr()
    # All pairs would take quadratic time. So a product is known by its weightiest terms, and in a
    # large catalog a term leads only to the products in which it weighs most.
    probes = strongest(vectors, _TERMS_COMPARED)
    per_term = min(size, max(_FEWEST_PER_TERM, _MULTIPLICATIONS // max(probes.nnz, 1)))
    return SparseRows.of(nearest(probes, strongest(vectors.T, per_term), count))


def _density(matrix: Any, count: int) -> float:
    """How full the result is, so that no more memory than that is set aside."""
    kept = np.minimum(np.diff(matrix.indptr), count).sum()
    return min(1.0, float((kept + 1) / (matrix.shape[0] * count)))
