"""How much is being chosen now, and was when the shopper was last here."""

from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Array, Floats, Ints, best_first
from recommend.ranker.keyed import best_of_each, links_from, summed
from recommend.ranker.shoppers import SPARE_ROWS, Candidates, Shoppers
from recommend.ranker.signals.signal import Signal
from recommend.steps import DAY
from search.neighbours import Scores, SparseRows

if TYPE_CHECKING:
    from recommend.ranker.past import Past

_HALF_LIVES = np.array([10, 2, 45, 200]) * DAY
_TREND_HALF_LIFE = 20 * DAY
_LASTING_SHARE = 0.01
_PROPOSED = 100
_HOUR, _HOUR_BITS = 3600, 24
_WINDOW_HOURS = np.array([10**6, 180, 30, 3, 0]) * 24
_WEEK = 7 * DAY
_WEEKS_KEPT = SPARE_ROWS
_WEEKS_SUMMED = 3


class RecentSales(Signal):
    is_personal = False

    def fit(self, past: "Past") -> dict[str, Array]:
        def sales(half_life: float) -> Array:
            fading = 0.5 ** ((past.now - past.times).clip(min=0) / half_life)
            return np.bincount(past.items, past.wanted * fading, past.size)

        ever = sales(np.inf)
        faded = [sales(each) for each in _HALF_LIVES]
        best = best_first(faded[0], _PROPOSED)
        return {
            "sales": np.stack([*faded, ever], axis=1).astype(np.float32),
            "best_sellers": best[faded[0][best] > 0],
            "trend": (sales(_TREND_HALF_LIFE) + _LASTING_SHARE * ever).astype(np.float32),
        }

    def propose(self, shoppers: Shoppers) -> Scores:
        ids = shoppers.tables.arrays["best_sellers"]
        sales = np.log1p(shoppers.tables.of("sales", ids)[:, 0])
        return Scores(shoppers.keys(ids), np.tile(sales, shoppers.count))

    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        sales = shoppers.tables.of("sales", candidates.ids).transpose(0, 2, 1)
        return np.concatenate([super().describe(shoppers, candidates), sales], axis=1)


class SalesAtLastVisit(Signal):
    """For someone who is here now, these are the last days' sales."""

    is_personal = False

    def fit(self, past: "Past") -> dict[str, Array]:
        bits, weeks = past.size.bit_length(), _weeks_before(past.now, past.times)
        kept = weeks < _WEEKS_KEPT
        ones = np.ones(np.count_nonzero(kept), np.float32)
        keys, counts = summed([Scores(weeks[kept] << bits | past.items[kept], ones)])
        later = [(keys - (each << bits), counts) for each in range(_WEEKS_SUMMED)]
        spans = summed(Scores(ids[ids >= 0], values[ids >= 0]) for ids, values in later)
        keys, counts = best_of_each(spans, _PROPOSED, bits)
        starts = (keys >> bits).searchsorted(np.arange(_WEEKS_KEPT + 1))
        best = SparseRows(starts, (keys & (1 << bits) - 1).astype(np.int32), np.log1p(counts))
        return {
            **best.arrays("weekly"),
            "moments": np.sort(past.items.astype(np.int64) << _HOUR_BITS | _hours(past.times)),
        }

    def propose(self, shoppers: Shoppers) -> Scores:
        weeks = _weeks_before(shoppers.tables.now, shoppers.latest)
        keys = shoppers.keys(np.minimum(weeks, _WEEKS_KEPT)[:, None])
        return Scores(*links_from(keys, shoppers.table("weekly"), shoppers.bits)[1:])

    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        visit = _hours(np.minimum(shoppers.latest, shoppers.tables.now)) + 1
        edges = (visit[:, None] - _WINDOW_HOURS).clip(min=0)
        before = shoppers.tables.arrays["moments"].searchsorted(
            candidates.ids[:, :, None] << _HOUR_BITS | edges[:, None]
        )
        counts = np.diff(before).transpose(0, 2, 1).astype(np.float32)
        return np.concatenate([super().describe(shoppers, candidates), counts], axis=1)


def _hours(times: Floats) -> Ints:
    return np.asarray((times // _HOUR).clip(0, 2**_HOUR_BITS - 2), np.int64)


def _weeks_before(now: float, times: Floats) -> Ints:
    return np.asarray((now - times).clip(min=0) // _WEEK, np.int64)
