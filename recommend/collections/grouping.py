"""K-Means on text vectors, by cosine. For training only."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from core.arrays import Floats, Ints
from recommend.collections.settings import LEAST_LIKENESS, SMALLEST_COLLECTION

NONE = -1
_DIMENSIONS = 80
_ROUNDS = 8
# Centres that are more alike than this are one collection.
_TWINS = 0.7
# Last night's groups stay unless new ones fit the products this much better.
_WORTH_A_CHANGE = 1.03
# Of the products in either of two groups, the share in both that makes them the same collection.
_SAME_COLLECTION = 0.4


def k_means(points: Floats, count: int, *, tries: int = 1) -> KMeans:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct points than groups
        return KMeans(min(count, len(points)), n_init=tries, max_iter=30, random_state=0).fit(
            points
        )


def find_centres(vectors: Any, count: int, earlier: Ints) -> Floats:
    """At most `count`, by centre and term. `earlier` is each row's group last night, or NONE."""
    # Among thousands of words, K-Means stops at a poor answer. The SVD's few give it a good start.
    left, strengths, _ = randomized_svd(
        vectors, min(_DIMENSIONS, 2 * count, *vectors.shape), n_iter=2, random_state=0
    )
    tries = 1 if len(left) > 2000 else 5
    fresh = _settled(vectors, k_means(normalize(left * strengths), count, tries=tries).labels_)
    kept = _settled(vectors, earlier)
    is_better = _fit(vectors, fresh) > _WORTH_A_CHANGE * _fit(vectors, kept)
    return fresh if is_better or len(kept) < 2 else kept


def nearest_centres(vectors: Any, centres: Floats) -> tuple[Ints, Floats]:
    """Each row's group, or NONE, and its cosine with that group's centre."""
    if not len(centres):
        return np.full(vectors.shape[0], NONE), np.zeros(vectors.shape[0])
    cosines = vectors @ centres.T
    groups = cosines.argmax(axis=1)
    likeness = cosines[np.arange(len(groups)), groups]
    return np.where(likeness >= LEAST_LIKENESS, groups, NONE), likeness


def inherited_ids(groups: Ints, earlier_ids: Ints, count: int) -> list[int]:
    """For each group, the id of the earlier collection with much the same products, or 0.

    Both arrays are by product, for those that were there last night too.
    """
    shared = sparse.coo_matrix(
        (np.ones(len(groups)), (groups + 1, earlier_ids)),
        (count + 1, earlier_ids.max(initial=0) + 1),
    ).toarray()
    either = shared.sum(axis=0) + shared.sum(axis=1)[:, None] - shared
    overlap = (shared / either.clip(min=1))[1:]
    overlap[:, 0] = 0
    ids = [0] * count
    while overlap.max(initial=0) >= _SAME_COLLECTION:
        group, id_ = np.unravel_index(overlap.argmax(), overlap.shape)
        ids[group] = int(id_)
        overlap[group] = overlap[:, id_] = 0
    return ids


def _settled(vectors: Any, groups: Ints) -> Floats:
    centres = _centres(vectors, groups)
    for _ in range(_ROUNDS):
        before, (groups, _likeness) = groups, nearest_centres(vectors, centres)
        twins = np.triu(centres @ centres.T, 1) > _TWINS
        for first, second in np.argwhere(twins)[::-1]:
            groups[groups == second] = first
        centres = _centres(vectors, groups)
        if np.array_equal(before, groups):
            break
    return centres


def _centres(vectors: Any, groups: Ints) -> Floats:
    """Of the groups that are large enough."""
    rows = np.flatnonzero(groups != NONE)
    sizes = np.bincount(groups[rows])
    ones = np.ones(len(rows), np.float32)
    members = sparse.csr_matrix((ones, (groups[rows], rows)), (len(sizes), len(groups)))
    sums = (members[sizes >= SMALLEST_COLLECTION] @ vectors).toarray()
    lengths = np.linalg.norm(sums, axis=1)
    return np.asarray(sums[lengths > 0] / lengths[lengths > 0, None])


def _fit(vectors: Any, centres: Floats) -> float:
    return float(nearest_centres(vectors, centres)[1].mean())
