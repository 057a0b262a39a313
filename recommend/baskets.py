"""What is bought in the same order. For training only: it imports scipy."""

import numpy as np
from scipy import sparse

from core.arrays import Array
from recommend.steps import Act
from search.neighbours import SparseRows
from search.similarity import nearest

_KEPT = 20


def bought_together(steps: Array, size: int) -> SparseRows:
    """For each product, the number of orders that it shares with others."""
    bought = steps[(steps["act"] == Act.PURCHASE) & (steps["basket"] > 0)]
    shape = size, bought["basket"].max(initial=0) + 1
    orders = sparse.csr_matrix((np.ones(len(bought)), (bought["item"], bought["basket"])), shape)
    return SparseRows.of(nearest(orders.sign(), orders.sign().T, _KEPT))
