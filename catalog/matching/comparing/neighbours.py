"""Finds the few listings worth comparing with a listing: those that share its rarest words."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from catalog.matching.comparing.keys import CODES, KEYS, term_key

# A listing is looked up by its rarest keys, until they lead to this many listings.
_MOST_POSTINGS = 8000
_MOST_NEIGHBOURS = 8
_LEAST_COSINE = 0.4
_LEAST_SHARE_OF_BEST = 0.6
_CODE_BONUS = 0.4  # added to the cosine of two that share a rare code
# As if the store had this many more listings, so that in a small one no word counts as common.
_UNSEEN = 200


class Keyed(NamedTuple):
    """Listings in order of id. Each has `lengths` of the `keys`."""

    ids: NDArray[np.int64]
    shops: NDArray[np.int32]
    lengths: NDArray[np.int32]
    keys: NDArray[np.int32]

    @classmethod
    def of(cls, listings: Sequence[tuple[int, int, bytes]]) -> "Keyed":
        """From each listing's id, shop and `listing_keys`."""
        ids, shops, packed = zip(*listings, strict=True) if listings else ((), (), ())
        keys = np.frombuffer(b"".join(packed), np.int32)
        rows = np.repeat(np.arange(len(ids)), [len(each) // keys.itemsize for each in packed])
        entries = np.sort(rows * KEYS + keys)
        rows, keys = np.divmod(entries[np.diff(entries, prepend=-1) > 0], KEYS)
        lengths = np.bincount(rows, minlength=len(ids))
        rest = (np.array(each, np.int32) for each in (shops, lengths, keys))
        return cls(np.array(ids, np.int64), *rest)


class Neighbours:
    def __init__(self, parts: Sequence[Keyed]) -> None:
        self._ids, self._shops, lengths, keys = map(np.concatenate, zip(*parts, strict=True))
        self._uses = np.zeros(KEYS, np.int32)
        np.add.at(self._uses, keys, np.int32(1))
        shops, sizes = np.unique(self._shops, return_counts=True)
        self.shop_sizes: dict[int, int] = dict(zip(shops.tolist(), sizes.tolist(), strict=True))
        self._few = 4 * len(shops)
        weights = np.log(
            (len(self._ids) + _UNSEEN) / (self._uses + np.float32(1)), dtype=np.float32
        )
        starts = np.concatenate(([0], np.cumsum(lengths))).astype(np.int32)
        self._rows = sparse.csr_matrix((weights[keys], keys, starts), (len(self._ids), KEYS))
        # Only words count towards a length, so that a listing without the code is still near.
        squares = np.append(np.square(self._rows.data) * (keys < CODES), np.float32(0))
        self._rows.data /= np.repeat(np.sqrt(np.add.reduceat(squares, starts[:-1]) + 1), lengths)
        self.weight = lru_cache(100_000)(self._weight)
        self._postings = cache(self._postings_of)

    def _weight(self, term: str) -> float:
        return math.log((len(self._ids) + _UNSEEN) / (int(self._uses[term_key(term)]) + 1))

    def is_common(self, code: str) -> bool:
        """Whether more listings have it than a few in each shop."""
        return int(self._uses[term_key(code)]) > self._few

    def near(self, ids: Sequence[int], shop_id: int, *, inside: bool) -> dict[int, list[int]]:
        """For each of these listings, its neighbours inside or outside of a shop."""
        rows = np.flatnonzero(np.isin(self._ids, ids))
        if not len(rows):
            return {}
        asked = self._rarest(self._rows[rows])
        found = sp_matmul_topn(asked, self._postings(shop_id, inside), 2 * _MOST_NEIGHBOURS).tocoo()
        if not found.nnz:
            return {}
        # Those found by a few keys are ranked by all of them.
        askers = rows[found.row]
        shared = self._rows[askers].multiply(self._rows[found.col]).tocsr()
        pairs = np.repeat(np.arange(found.nnz), np.diff(shared.indptr))
        is_code = shared.indices >= CODES
        cosines = np.bincount(pairs, shared.data * ~is_code, found.nnz)
        by_code = np.zeros(found.nnz, bool)
        by_code[pairs[is_code & (self._uses[shared.indices] <= self._few)]] = True
        cosines[by_code] += _CODE_BONUS
        order = np.lexsort((found.col, -cosines, askers))
        near = {}
        for its in np.split(order, np.flatnonzero(np.diff(askers[order])) + 1):
            if cosines[its[0]] >= _LEAST_COSINE:
                close = its[by_code[its] | (cosines[its] >= _LEAST_SHARE_OF_BEST * cosines[its[0]])]
                others = found.col[close[:_MOST_NEIGHBOURS]]
                near[int(self._ids[askers[its[0]]])] = self._ids[others].tolist()
        return near

    def _postings_of(self, shop_id: int, inside: bool) -> sparse.csr_matrix:
        """By key, the listings inside or outside of the shop that have it."""
        among = (self._shops == shop_id) == inside
        part = self._rows[among].T.tocsr()
        columns = np.flatnonzero(among).astype(np.int32)[part.indices]
        return sparse.csr_matrix((part.data, columns, part.indptr), (KEYS, len(self._ids)))

    def _rarest(self, asked: sparse.csr_matrix) -> sparse.csr_matrix:
        lengths = np.diff(asked.indptr)
        uses = self._uses[asked.indices]
        order = np.lexsort((uses, np.repeat(np.arange(len(lengths)), lengths)))
        spent = np.concatenate(([0], np.cumsum(uses[order], dtype=np.int64)))
        spent_before = spent[:-1] - np.repeat(spent[asked.indptr[:-1]], lengths)
        asked.data[order[spent_before > _MOST_POSTINGS]] = 0
        asked.eliminate_zeros()
        return asked
