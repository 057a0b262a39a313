"""Finds the few listings worth comparing with a listing: those that share its rarest words."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from catalog.matching.comparing.keys import CODES, KEYS, term_key

# A listing is looked up by its rarest keys, until they lead to this many listings.
_MOST_POSTINGS = 20_000
_MOST_NEIGHBOURS = 8
_LEAST_COSINE = 0.12
_LEAST_SHARE_OF_BEST = 0.55
_CODE_BOOST = 1.5
# As if the store had this many more listings, so that in a small one no word counts as common.
_UNSEEN = 200


class Keyed(NamedTuple):
    """Listings in order of id. Each has `lengths` of the `keys`."""

    ids: NDArray[np.int64]
    shops: NDArray[np.int32]
    lengths: NDArray[np.int32]
    keys: NDArray[np.int32]

    @classmethod
    def of(cls, listings: Iterable[tuple[int, int, set[int]]]) -> "Keyed":
        ids, shops, lengths, keys = [], [], [], list[int]()
        for id_, shop_id, its_keys in listings:
            ids.append(id_)
            shops.append(shop_id)
            lengths.append(len(its_keys))
            keys += its_keys
        rest = (np.array(each, np.int32) for each in (shops, lengths, keys))
        return cls(np.array(ids, np.int64), *rest)


class Neighbours:
    def __init__(self, parts: Sequence[Keyed]) -> None:
        self._ids, self._shops, lengths, keys = map(np.concatenate, zip(*parts, strict=True))
        self._uses = np.zeros(KEYS, np.int32)
        np.add.at(self._uses, keys, np.int32(1))
        self._shop_count = len(np.unique(self._shops))
        weights = np.log(
            (len(self._ids) + _UNSEEN) / (self._uses + np.float32(1)), dtype=np.float32
        )
        weights[CODES:] *= _CODE_BOOST
        starts = np.concatenate(([0], np.cumsum(lengths))).astype(np.int32)
        self._rows = sparse.csr_matrix((weights[keys], keys, starts), (len(self._ids), KEYS))
        squares = np.append(np.square(self._rows.data), np.float32(0))
        self._rows.data /= np.repeat(np.sqrt(np.add.reduceat(squares, starts[:-1])), lengths)
        self.weight = cache(self._weight)

    def _weight(self, term: str) -> float:
        return math.log((len(self._ids) + _UNSEEN) / (int(self._uses[term_key(term)]) + 1))

    def is_common(self, code: str) -> bool:
        """Whether more listings have it than a few in each shop."""
        return int(self._uses[term_key(code)]) > 4 * self._shop_count

    def near(self, ids: Sequence[int], shop_id: int, *, inside: bool) -> dict[int, list[int]]:
        """For each of these listings, its neighbours inside or outside of a shop."""
        rows = np.flatnonzero(np.isin(self._ids, ids))
        among = (self._shops == shop_id) == inside
        if not len(rows) or not among.any():
            return {}
        asked = self._rarest(self._rows[rows])
        keys = np.unique(asked.indices)
        postings = self._rows[:, keys]
        postings.data *= np.repeat(among, np.diff(postings.indptr))
        postings.eliminate_zeros()
        found = sp_matmul_topn(asked[:, keys], postings.T.tocsr(), _MOST_NEIGHBOURS, _LEAST_COSINE)
        near = {}
        for row, start, end in zip(rows, found.indptr, found.indptr[1:], strict=False):
            if end > start:
                cosines = found.data[start:end]
                close = found.indices[start:end][cosines >= _LEAST_SHARE_OF_BEST * cosines.max()]
                near[int(self._ids[row])] = self._ids[close].tolist()
        return near

    def _rarest(self, asked: sparse.csr_matrix) -> sparse.csr_matrix:
        lengths = np.diff(asked.indptr)
        uses = self._uses[asked.indices]
        order = np.lexsort((uses, np.repeat(np.arange(len(lengths)), lengths)))
        spent = np.concatenate(([0], np.cumsum(uses[order], dtype=np.int64)))
        spent_before = spent[:-1] - np.repeat(spent[asked.indptr[:-1]], lengths)
        asked.data[order[spent_before > _MOST_POSTINGS]] = 0
        asked.eliminate_zeros()
        return asked
