"""Which shoppers showed interest in which products. For training only."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from core.arrays import Array, Ints, Mask
from recommend.audience.settings import DAYS, RECENT_DAYS
from recommend.steps import DAY, LOW_STARS, Act

_AT_A_TIME = 1_000_000
_AGAINST = -1e9  # outweighs anything else that the shopper did with the product
_STRENGTHS = {
    Act.VIEW: 0.4,
    Act.CART: 0.7,
    Act.PURCHASE: 1,
    Act.REVIEW: 1,
    Act.DISMISS: _AGAINST,
    Act.RETURN: _AGAINST,
}


@dataclass(frozen=True, eq=False)
class Interests:
    """All but the first are by place in `shoppers`."""

    shoppers: Ints  # ascending
    strengths: Any  # by shopper and product, up to 1
    events: Ints
    purchases: Ints
    is_recent: Mask

    @classmethod
    def of(cls, steps: Array, size: int) -> "Interests":
        """`steps` are in time order, and `size` is above every product id."""
        # Not from the very newest step, or one fresh view would age a whole imported history.
        now = steps["time"][len(steps) - 1 - len(steps) // 100]
        steps = steps[np.count_nonzero(steps["time"] < now - DAYS * DAY) :]
        chunks = np.split(steps, range(_AT_A_TIME, len(steps), _AT_A_TIME))
        shoppers = np.unique(np.concatenate([np.unique(each["shopper"]) for each in chunks]))
        strengths = sparse.csr_matrix((len(shoppers), size), dtype=np.float32)
        events, purchases = np.zeros((2, len(shoppers)), np.int32)
        is_recent = np.zeros(len(shoppers), bool)
        for chunk in chunks:
            own, at = np.unique(chunk["shopper"], return_inverse=True)
            rows = shoppers.searchsorted(own)[at]
            places = rows, chunk["item"]
            strengths += sparse.csr_matrix((_strengths(chunk), places), strengths.shape)
            events += np.bincount(rows[chunk["act"] != Act.SEARCH], minlength=len(shoppers))
            purchases += np.bincount(rows[chunk["act"] == Act.PURCHASE], minlength=len(shoppers))
            is_recent[rows[chunk["time"] >= now - RECENT_DAYS * DAY]] = True
        strengths.data.clip(0, 1, out=strengths.data)
        strengths.eliminate_zeros()
        return cls(shoppers, strengths, events, purchases, is_recent)


def _strengths(steps: Array) -> Array:
    by_act = np.array([_STRENGTHS.get(act, 0) for act in Act], np.float32)
    return np.where(steps["stars"] <= LOW_STARS, np.float32(_AGAINST), by_act[steps["act"]])
