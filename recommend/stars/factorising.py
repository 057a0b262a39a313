"""Items' biases, factors and neighbours. Time and memory grow in step with the ratings."""

from typing import Any

import numpy as np
from scipy import sparse

from core.arrays import Floats
from recommend.stars import settings
from recommend.stars.model import RatingModel
from recommend.stars.ratings import Ratings, numbered
from search.neighbours import SparseRows
from search.similarity import nearest

_BIAS_ROUNDS = 4


def factorise(ratings: Ratings) -> RatingModel:
    mean = float(ratings.stars.mean(dtype=np.float64))
    biases, surprises = _biases(ratings, mean)
    rated = _by_shopper(ratings, np.ones(len(ratings.stars), np.float32))
    opinions = _opinion_factors(rated, _by_shopper(ratings, surprises.copy()))
    per_item, per_shopper = rated.getnnz(axis=0), rated.getnnz(axis=1)
    # For cosines, in which someone who rates everything says less about any one pair.
    rated.data *= (per_shopper**-0.25).repeat(per_shopper) * ((per_item + 1) ** -0.5)[rated.indices]
    neighbours = _neighbours(rated, _by_shopper(ratings, rated.data * surprises))
    assumed = settings.BIAS_SHRINKAGE / (per_item + settings.BIAS_SHRINKAGE)
    biases += assumed * _prior(biases, neighbours)
    factors = np.hstack([_audience_factors(rated), opinions])
    return RatingModel(mean, biases, factors, SparseRows.of(neighbours))


def _by_shopper(ratings: Ratings, values: Floats) -> Any:
    """A row for each shopper, and a column for each item id, with one to spare."""
    starts = np.concatenate([[0], np.bincount(numbered(ratings.shoppers)).cumsum()])
    shape = len(starts) - 1, int(ratings.items.max()) + 2
    return sparse.csr_matrix((values, ratings.items.copy(), starts), shape)


def _biases(ratings: Ratings, mean: float) -> tuple[Floats, Floats]:
    """Each item's, and what they and the shoppers' leniency leave unexplained of each rating."""
    shoppers, items, above = numbered(ratings.shoppers), ratings.items, ratings.stars - mean
    size = int(items.max()) + 2
    per_item = np.bincount(items, minlength=size) + settings.BIAS_SHRINKAGE
    per_shopper = np.bincount(shoppers) + settings.LENIENCY_SHRINKAGE
    leniency = np.zeros(len(per_shopper))
    for _ in range(_BIAS_ROUNDS):
        biases = np.bincount(items, above - leniency[shoppers], size) / per_item
        leniency = np.bincount(shoppers, above - biases[items]) / per_shopper
    surprises = above - biases[items] - leniency[shoppers]
    return biases.astype(np.float32), surprises.astype(np.float32)


def _neighbours(raters: Any, surprises: Any) -> Any:
    """Items are near if the same shoppers rated them, and were pleased or let down by both."""
    both = sparse.vstack([raters, settings.AGREEMENT * surprises], "csr")
    return nearest(both.T, both, settings.NEIGHBOURS)


def _prior(biases: Floats, neighbours: Any) -> Floats:
    """What is thought of the items that the same shoppers rate."""
    voices = neighbours @ np.ones_like(biases) + settings.PRIOR_SHRINKAGE
    return np.asarray(settings.NEIGHBOURS_PRIOR * (neighbours @ biases) / voices)


def _audience_factors(scaled: Any) -> Floats:
    """A truncated SVD of who rated what, by subspace iteration. Items' rows are equally long."""
    shape = scaled.shape[1], settings.AUDIENCE_FACTORS
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(settings.AUDIENCE_ROUNDS):
        basis = scaled.T @ (scaled @ basis)
        squares, axes = np.linalg.eigh(basis.T @ basis)
        kept = squares > 1e-5 * squares[-1]  # a few ratings span fewer dimensions
        basis = basis @ (axes[:, kept] / np.sqrt(squares[kept]))
    basis *= settings.AUDIENCE_SCALE / (np.linalg.norm(basis, axis=1, keepdims=True) + 1e-9)
    return basis


def _opinion_factors(rated: Any, surprises: Any) -> Floats:
    """Funk's SVD of the surprises, by alternating least squares, one factor after another.

    Each factor is subtracted from `surprises`, in place.
    """
    random, shrinkage = np.random.default_rng(0), settings.OPINION_SHRINKAGE
    raters, given, counts = rated.T, surprises.T, rated.getnnz(axis=1)
    factors = np.zeros((rated.shape[1], settings.OPINION_FACTORS), np.float32)
    for column in factors.T:
        of_items = random.standard_normal(len(column), np.float32)
        for _ in range(settings.OPINION_ROUNDS):
            of_shoppers = surprises @ of_items / (rated @ of_items**2 + shrinkage)
            of_items = given @ of_shoppers / (raters @ of_shoppers**2 + shrinkage)
        surprises.data -= of_shoppers.repeat(counts) * of_items[surprises.indices]
        column[:] = of_items / np.sqrt(shrinkage)  # so that serving can solve with a ridge of 1
    return factors
