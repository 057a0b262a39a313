"""What the signals have learned, and what they read of the catalog as it is now."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.arrays import Array, Floats, Ints, Mask
from recommend.stars.model import NO_RATINGS, RatingModel
from search.neighbours import NO_ROWS, SparseRows


@dataclass(frozen=True, eq=False)
class Goods:
    """By product id. No product has the id 0, which fills unused places throughout the ranker."""

    similar: SparseRows  # the content model's neighbours
    categories: Ints  # 0 for none
    prices: Ints  # 0 for none
    usual_log_prices: Floats  # by category
    offered: Mask  # what may be recommended

    def categories_of(self, ids: Ints) -> Ints:
        return _or_none(self.categories, ids)

    def prices_of(self, ids: Ints) -> Ints:
        return _or_none(self.prices, ids)


@dataclass(frozen=True, eq=False)
class Tables:
    """An array by product id ends in an empty row, which stands for every newer product."""

    arrays: Mapping[str, Array]
    _opened: dict[str, SparseRows] = field(default_factory=dict)

    def rows(self, name: str) -> SparseRows:
        if name not in self._opened:
            is_stored = f"{name}_ids" in self.arrays
            self._opened[name] = SparseRows.stored(self.arrays, name) if is_stored else NO_ROWS
        return self._opened[name]

    def of(self, name: str, ids: Ints) -> Array:
        return self.arrays[name].take(ids, axis=0, mode="clip")

    @cached_property
    def ratings(self) -> RatingModel:
        return RatingModel.stored(self.arrays, "products")

    @property
    def has_ratings(self) -> bool:
        return len(self.ratings.biases) > len(NO_RATINGS.biases)

    @cached_property
    def now(self) -> float:
        """The time of the newest data."""
        return float(self.arrays["now"][0])

    @cached_property
    def width(self) -> int:
        """More than any number that a table holds."""
        return int(np.asarray(self.arrays.get("width", 1)).max())


def _or_none(values: Ints, ids: Ints) -> Ints:
    """A history may hold a product that is newer than the shelf."""
    return np.asarray(values.take(ids, mode="clip") * (ids < len(values)))
