"""What several shoppers liked besides a product. For training only: it imports scipy."""

import numpy as np
from scipy import sparse

from core.arrays import Array, places_of
from recommend.baskets import FEWEST_SHOPPERS, have_a_match, voices
from recommend.steps import GOOD_STARS, Act
from search.neighbours import NO_ROWS, SparseRows
from search.similarity import nearest

_NEIGHBOURS = 50
# The newest. Pairs grow with the square of one shopper's likes.
_LIKES_PER_SHOPPER = 100


def liked_together(steps: Array) -> SparseRows:
    """Item-based KNN on likes alone: the cosine, where several shoppers liked both products."""
    likes = _likes(steps)[::-1]
    if not len(likes):
        return NO_ROWS
    likes = likes[np.argsort(likes["shopper"], kind="stable")]
    shoppers, rows = np.unique(likes["shopper"], return_inverse=True)
    kept = places_of(rows) < _LIKES_PER_SHOPPER
    ones = np.ones(np.count_nonzero(kept), np.float32)
    liked = sparse.csr_matrix((ones, (rows[kept], likes["item"][kept]))).sign()
    heard = sparse.diags(voices(shoppers)[: liked.shape[0]]) @ liked
    shared = nearest(heard.T, liked, _NEIGHBOURS)
    shared.data[shared.data < FEWEST_SHOPPERS] = 0
    shared.eliminate_zeros()
    by_length = sparse.diags((np.asarray(heard.sum(axis=0)).ravel() + 1) ** -0.5)
    return SparseRows.of((by_length @ shared @ by_length).tocsr().sorted_indices())


def _likes(steps: Array) -> Array:
    """Purchases and good reviews, less what the shopper returned, dismissed or did not praise."""
    acts, stars, polarity = steps["act"], steps["stars"], steps["polarity"]
    is_good = np.where(np.isnan(stars), polarity > 0, stars >= GOOD_STARS)
    is_poor = np.where(np.isnan(stars), polarity < 0, stars < GOOD_STARS)
    likes = steps[(acts == Act.PURCHASE) | is_good]
    taken_back = steps[np.isin(acts, [Act.RETURN, Act.DISMISS]) | is_poor]
    return np.asarray(likes[~have_a_match(likes, taken_back)])
