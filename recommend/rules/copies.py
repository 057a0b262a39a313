"""Tells twins and near-copies by their titles.

Twins have the same words, as when two shops' listings were not merged. Near-copies share most of
their words, colours and sizes aside.
"""

from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from core.arrays import Ints, Mask, is_among, scrambled
from recommend.rules.latest import Latest
from recommend.rules.titles import Vocabulary, by_segment, vocabulary_of, words_in
from search.live import Snapshot
from search.marks import stem_marks
from search.postings import Postings
from search.units import UNITS
from search.words import terms, words

# Near-copies share this many tenths of their words: three of four, but not two of three.
_SHARED_TENTHS = 7
# Many different things are called just "Blue mug".
_FEWEST_WORDS_OF_TWINS = 3
_VARIANT_WORDS = """
    black white grey gray red blue green yellow orange purple pink brown beige navy teal violet
    silver gold ivory khaki maroon turquoise xxs xs s m l xl xxl xxxl small medium large
    أسود أبيض رمادي أحمر أزرق أخضر أصفر برتقالي بنفسجي وردي بني فضي ذهبي صغير متوسط كبير
"""


class Prints(NamedTuple):
    """Of each product: a hash that its twins share, and 128 bits in which each word sets one."""

    twin: Ints
    low: Ints
    high: Ints

    def only(self, keep: Mask | Ints) -> "Prints":
        return Prints(self.twin[keep], self.low[keep], self.high[keep])

    def near_copies(self) -> Mask:
        """For each pair. Nothing is a near-copy of a product whose title has no telling word."""
        shared = np.bitwise_count(self.low[:, None] & self.low)
        shared += np.bitwise_count(self.high[:, None] & self.high)
        sizes = shared.diagonal().astype(np.uint16)
        needed = np.where(sizes > 0, sizes * _SHARED_TENTHS, 1000).astype(np.uint16)
        return np.asarray(shared * np.uint16(20) >= needed[:, None] + needed)


# For each part of the index, the prints made so far, by product id. Zeros stand for the rest.
_made: Latest[WeakKeyDictionary[Postings, Ints]] = Latest()


def prints_of(catalog: Snapshot, ids: Ints) -> Prints:
    vocabulary = vocabulary_of(catalog)
    made = _made.get(vocabulary, WeakKeyDictionary)
    found = np.empty((len(ids), len(Prints._fields)), np.uint64)
    for segment, at in by_segment(catalog, ids):
        own, table = ids[at], made.get(segment)
        if table is None or len(table) <= own.max(initial=0):
            table = made[segment] = np.zeros((len(catalog.shelf.rows), found.shape[1]), np.uint64)
        rows = table.take(own, axis=0)
        if len(missing := np.flatnonzero(rows[:, 0] == 0)):
            new = _printed(segment, own[missing], vocabulary, catalog.base.settings.language)
            rows[missing] = table[own[missing]] = np.stack(new, axis=1)
        found[at] = rows
    return Prints(*found.T.copy())


def _printed(segment: Postings, ids: Ints, vocabulary: Vocabulary, language: str) -> Prints:
    found = words_in(segment, ids)
    owners, stems, _ = found.only(found.in_title)
    hashes = scrambled(stems)
    twin = np.zeros(len(ids), np.uint64)
    np.add.at(twin, owners, hashes)
    is_vague = np.bincount(owners, minlength=len(ids)) < _FEWEST_WORDS_OF_TWINS
    twin[is_vague] = scrambled(ids[is_vague])

    variants, units = _variant_stems(language)
    is_measure = is_among(stems, units)
    is_measure[:-1] |= is_measure[1:] & (owners[:-1] == owners[1:])
    tells = ~(is_measure | is_among(stems, variants) | vocabulary.is_everywhere(stems))
    halves, bits = np.divmod(hashes[tells] >> np.uint64(57), np.uint64(64))
    both = np.zeros((2, len(ids)), np.uint64)
    np.bitwise_or.at(both.ravel(), halves.astype(int) * len(ids) + owners[tells], 1 << bits)
    return Prints(twin | np.uint64(1), both[0], both[1])


@lru_cache(maxsize=1)
def _variant_stems(language: str) -> tuple[Ints, Ints]:
    variants, units = words(_VARIANT_WORDS, language), list(set(UNITS.values()))
    return stem_marks(terms(variants, language)), stem_marks(terms(units, language))
