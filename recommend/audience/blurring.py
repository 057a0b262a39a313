"""The counts that sellers' figures are made from: with noise, and without the small ones.

A count's noise follows from who is counted (the cell key method). Asking again, tonight or any
night, gives the same noise, which so cannot be averaged away; one shopper more gives other noise,
which hides them.
"""

import numpy as np

from core.arrays import Floats, Ints, scrambled
from recommend.audience.settings import FEWEST_SHOPPERS, NOISE

_KEYS = 2**24  # sums of these are exact in a float


def keys_of(shoppers: Ints, secret: int) -> Floats:
    """A number for each shopper that nobody can guess without the secret."""
    return (scrambled(scrambled(shoppers) ^ np.uint64(secret)) % _KEYS).astype(float)


def blurred(counts: Ints, key_sums: Floats) -> Ints:
    """By topic and segment. One more column pools each topic's counts that are left out."""
    shown = _noisy(counts, key_sums)
    left_out = shown == 0
    pooled = _noisy((counts * left_out).sum(axis=1), (key_sums * left_out).sum(axis=1))
    return np.column_stack([shown, pooled])


def rounded(count: float) -> int:
    """To tens, and to two figures. 0 if it is too small to show."""
    return int(round(count, min(-1, 2 - len(str(int(count)))))) * bool(count >= FEWEST_SHOPPERS)


def _noisy(counts: Ints, key_sums: Floats) -> Ints:
    centred = (scrambled(key_sums) % _KEYS + 0.5) / _KEYS - 0.5
    noisy = np.rint(counts - NOISE * np.sign(centred) * np.log1p(-2 * abs(centred))).astype(int)
    return np.asarray(noisy * (np.minimum(counts, noisy) >= FEWEST_SHOPPERS))
