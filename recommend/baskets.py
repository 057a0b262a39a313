"""What several shoppers bought in one order: pairs of products, and pairs of categories."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.arrays import Array, Floats, Ints, Mask, changes, look_up, places_of
from recommend.steps import Act
from search.neighbours import SparseRows, spans

# With fewer, a pair would tell of one person's order, and one account could plant it.
FEWEST_SHOPPERS = 2
# Each new browser is a new guest, so a guest's word counts for less.
_GUEST = 0.5
# Purchases that name no order are one basket while they follow one another this closely.
_SECONDS_APART = 60
# A larger order is a trade's restocking: it says little of any pair, and has too many of them.
_LARGEST_BASKET = 30
_KEPT = 20
_PAIRS_AT_A_TIME = 2_000_000
_LINES_FOR_CATEGORIES = 200_000  # the newest
# Added to a category's purchases, so that two orders do not make two rare ones inseparable.
_UNSEEN_PURCHASES = 20


class _Lines(NamedTuple):
    """One basket's lines lie side by side, and each shopper's baskets too."""

    shoppers: Ints
    baskets: Ints
    items: Ints

    def only(self, keep: Mask) -> "_Lines":
        return _Lines(self.shoppers[keep], self.baskets[keep], self.items[keep])

    def in_company(self) -> "_Lines":
        sizes = np.bincount(self.baskets)[self.baskets]
        return self.only((sizes > 1) & (sizes <= _LARGEST_BASKET))


def bought_together(steps: Array, size: int) -> SparseRows:
    """For each product, others that several shoppers bought with it and kept, and how many did."""
    return _pairs(_lines(steps).in_company(), size)


def category_pairs(steps: Array, categories: Ints) -> SparseRows:
    """For each category, those that share its baskets, by the cosine of their purchases.

    A category is paired with itself where shoppers buy two different products of it at once.
    """
    bought = np.flatnonzero(steps["act"] == Act.PURCHASE)[-_LINES_FOR_CATEGORIES:]
    lines = _lines(steps[bought[0] if len(bought) else len(steps) :])
    lines = lines._replace(items=look_up(categories, lines.items))
    lines = lines.only(lines.items > 0)
    size = int(categories.max(initial=0)) + 1
    pairs = _pairs(lines.in_company(), size)
    lengths = np.sqrt(np.bincount(lines.items, minlength=size) + _UNSEEN_PURCHASES)
    cosines = pairs.values / lengths.repeat(np.diff(pairs.starts)) / lengths[pairs.ids]
    return SparseRows(pairs.starts, pairs.ids, cosines.astype(np.float32))


def voices(shoppers: Ints) -> Floats:
    """What each counts for towards FEWEST_SHOPPERS."""
    return np.where(shoppers < 0, np.float32(_GUEST), np.float32(1))


def have_a_match(steps: Array, others: Array) -> Mask:
    """Whether each step's shopper and product are also those of one of the others."""
    if not len(others):
        return np.zeros(len(steps), bool)
    shoppers, width = np.unique(others["shopper"]), 2**31

    def keys(rows: Array) -> Ints:
        at = shoppers.searchsorted(rows["shopper"]).clip(max=len(shoppers) - 1)
        return np.where(shoppers[at] == rows["shopper"], at * width + rows["item"], -1)

    return np.isin(keys(steps), keys(others))


def _lines(steps: Array) -> _Lines:
    bought = steps[steps["act"] == Act.PURCHASE]
    bought = bought[~have_a_match(bought, steps[steps["act"] == Act.RETURN])]
    bought = bought[np.lexsort([bought["basket"], bought["shopper"]])]  # which keeps time's order
    shoppers, orders = bought["shopper"], bought["basket"]
    is_first = changes(shoppers) | changes(orders)
    is_first[1:] |= (orders[1:] == 0) & (np.abs(np.diff(bought["time"])) > _SECONDS_APART)
    baskets = is_first.astype(np.int64).cumsum()
    _, once = np.unique(baskets << 31 | bought["item"], return_index=True)
    return _Lines(shoppers[once], baskets[once], bought["item"][once].astype(np.int64))


def _pairs(lines: _Lines, size: int) -> SparseRows:
    """Counted for some of the items at a time, which bounds the memory."""
    sizes = np.bincount(lines.baskets)
    starts, sizes = (np.cumsum(sizes) - sizes)[lines.baskets], sizes[lines.baskets]
    by_item = np.argsort(lines.items, kind="stable")
    firsts = np.flatnonzero(changes(lines.items[by_item]))
    turns = np.cumsum(sizes[by_item])[firsts] // _PAIRS_AT_A_TIME
    edges = [0, *firsts[changes(turns)][1:], len(by_item)]

    found = []
    for start, end in pairwise(edges):
        at = by_item[start:end]
        own, other = at.repeat(sizes[at]), spans(starts[at], sizes[at])
        own, other = own[own != other], other[own != other]
        keys = lines.items[own] * size + lines.items[other]
        found.append(_best(*_shoppers_of(keys, lines.shoppers[own]), size))
    keys, counts = map(np.concatenate, zip(*found, strict=True))
    row_starts = (keys // size).searchsorted(np.arange(size + 1))
    return SparseRows(row_starts, (keys % size).astype(np.int32), counts.astype(np.float32))


def _shoppers_of(keys: Ints, shoppers: Ints) -> tuple[Ints, Floats]:
    """Each pair once, and its shoppers, who count once however often they bought it."""
    order = np.argsort(keys, kind="stable")
    keys, shoppers = keys[order], shoppers[order]
    is_new = changes(keys)
    weights = voices(shoppers) * (is_new | changes(shoppers))
    return keys[is_new], np.bincount(np.cumsum(is_new) - 1, weights).astype(float)


def _best(keys: Ints, counts: Floats, size: int) -> tuple[Ints, Floats]:
    keys, counts = keys[counts >= FEWEST_SHOPPERS], counts[counts >= FEWEST_SHOPPERS]
    rows = keys // size
    kept = np.sort(np.lexsort([-counts, rows])[places_of(rows) < _KEPT])
    return keys[kept], counts[kept]
