"""What kind of shopper chooses a product. The network sets this against the history's habits."""

from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Array, Floats, places_of
from recommend.ranker.shoppers import Candidates, Shoppers
from recommend.ranker.signals.signal import Signal
from recommend.steps import DAY

if TYPE_CHECKING:
    from recommend.ranker.past import Past

_HALF_LIFE, _LASTING_SHARE = 60 * DAY, 0.05
# So much of a usual choice is added to each product's own.
_PRIOR_CHOICES = 0.5
_LONGEST_IDLE = 1000  # days


class Crowd(Signal):
    """Regulars or newcomers, first on a visit or among others; and how long nobody has."""

    def fit(self, past: "Past") -> dict[str, Array]:
        places = places_of(past.shoppers)
        pauses = np.diff(past.times, prepend=0).clip(min=0) / DAY * (places > 0)
        weights = _LASTING_SHARE + 0.5 ** ((past.now - past.times).clip(min=0) / _HALF_LIFE)
        totals = np.bincount(past.items, weights, past.size) + _PRIOR_CHOICES

        def by_product(values: Array) -> Array:
            usual = values.mean() if len(values) else 0
            sums = np.bincount(past.items, weights * values, past.size)
            return np.asarray((sums + _PRIOR_CHOICES * usual) / totals)

        last_chosen = np.full(past.size, -np.inf)
        np.maximum.at(last_chosen, past.items, past.times)
        columns = [
            by_product(np.log1p(places)),
            by_product(np.log(past.lengths)[past.shoppers]),
            by_product(np.log1p(pauses)),
            by_product(pauses >= 1),
            ((past.now - last_chosen) / DAY).clip(0, _LONGEST_IDLE),
        ]
        return {"crowd": np.stack(columns, axis=1, dtype=np.float32)}

    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        return shoppers.tables.of("crowd", candidates.ids).transpose(0, 2, 1)
