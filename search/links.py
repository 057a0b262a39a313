"""Which products go with which numbers (of shops, or of attribute values), read either way."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.arrays import Array, Ints, Mask, look_up
from search.neighbours import spans

_STORED = ("starts", "numbers", "holder_starts", "holders", "notes")


def _none() -> Ints:
    return np.zeros(0, np.int32)


def _no_starts() -> Ints:
    return np.zeros(1, np.int64)


@dataclass(frozen=True, eq=False)
class Pairs:
    products: Ints = field(default_factory=_none)
    numbers: Ints = field(default_factory=_none)
    # What else is known of each pair.
    notes: Array = field(default_factory=lambda: np.zeros(0, np.int8))

    def only(self, keep: Mask | Ints) -> "Pairs":
        return Pairs(self.products[keep], self.numbers[keep], self.notes[keep])

    def __add__(self, other: "Pairs") -> "Pairs":
        if not (len(self.products) and len(other.products)):
            return self if len(self.products) else other
        return Pairs(
            np.concatenate([self.products, other.products]),
            np.concatenate([self.numbers, other.numbers]),
            np.concatenate([self.notes, other.notes]),
        )


@dataclass(frozen=True, eq=False)
class Links:
    """Stored pairs, sorted both ways, and a plain list of those of the products changed since."""

    starts: Ints = field(default_factory=_no_starts)  # by product
    numbers: Ints = field(default_factory=_none)
    holder_starts: Ints = field(default_factory=_no_starts)  # by number
    holders: Ints = field(default_factory=_none)
    notes: Array = field(default_factory=_none)  # beside `holders`
    replaced: Ints = field(default_factory=_none)
    newer: Pairs = field(default_factory=Pairs)

    @classmethod
    def of(cls, pairs: Pairs) -> "Links":
        by_number = np.argsort(pairs.numbers, kind="stable")
        holders, notes = pairs.products[by_number], pairs.notes[by_number]
        del by_number
        numbers = pairs.numbers[np.argsort(pairs.products, kind="stable")]
        return cls(_starts(pairs.products), numbers, _starts(pairs.numbers), holders, notes)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], name: str) -> "Links":
        starts, numbers, holder_starts, holders, notes = (arrays[f"{name}_{n}"] for n in _STORED)
        return cls(starts, numbers, holder_starts, holders, notes)

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}_{part}": getattr(self, part) for part in _STORED}

    def sorted(self) -> "Links":
        """With the newer pairs among the rest, ready to be stored."""
        return Links.of(self._stored(np.arange(len(self.holder_starts) - 1)) + self.newer)

    def updated(self, product_ids: Ints, pairs: Pairs) -> "Links":
        """These products now have just these pairs."""
        kept = self.newer.only(~np.isin(self.newer.products, product_ids))
        return replace(self, replaced=np.union1d(self.replaced, product_ids), newer=kept + pairs)

    def having(self, numbers: Ints) -> Pairs:
        stored = self._stored(numbers[numbers < len(self.holder_starts) - 1])
        if not len(self.newer.numbers):
            return stored
        return stored + self.newer.only(np.isin(self.newer.numbers, numbers))

    def mask(self, numbers: Ints, size: int) -> Mask:
        """By product id, whether it has any of these numbers."""
        mask = np.zeros(size, bool)
        mask[self.having(numbers).products] = True
        return mask

    def counts(self, product_ids: Ints, size: int = 0) -> Ints:
        """By number, how many of these products have it. Their ids must ascend."""
        stored = product_ids[: product_ids.searchsorted(len(self.starts) - 1)]
        if len(self.replaced):
            stored = stored[~self._is_replaced[stored]]
        starts = self.starts[stored]
        numbers = self.numbers[spans(starts, self.starts[1:][stored] - starts)]
        if len(self.newer.products) and len(product_ids):
            asked = np.zeros(product_ids[-1] + 1, bool)
            asked[product_ids] = True
            numbers = np.append(numbers, self.newer.numbers[look_up(asked, self.newer.products)])
        return np.bincount(numbers, minlength=size)

    def _stored(self, numbers: Ints) -> Pairs:
        starts = self.holder_starts[numbers]
        lengths = self.holder_starts[numbers + 1] - starts
        at = slice(starts[0], starts[0] + lengths[0]) if len(numbers) == 1 else None
        positions = at or spans(starts, lengths)
        pairs = Pairs(
            self.holders[positions], numbers.astype(np.int32).repeat(lengths), self.notes[positions]
        )
        return pairs.only(~self._is_replaced[pairs.products]) if len(self.replaced) else pairs

    @cached_property
    def _is_replaced(self) -> Mask:
        mask = np.zeros(len(self.starts), bool)
        mask[self.replaced[self.replaced < len(mask)]] = True
        return mask


def _starts(values: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(np.bincount(values))]).astype(np.int64)
