"""What kind of history this is, which tells the network how far to trust each other signal."""

import numpy as np

from core.arrays import Array, Floats
from recommend.ranker.shoppers import TEXT, Candidates, Shoppers
from recommend.ranker.signals.signal import Signal


class Habits(Signal):
    def describe(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        days, is_filled = shoppers.days, shoppers.items > 0
        facts = [
            is_filled.sum(axis=1),
            (is_filled & (days < 1)).sum(axis=1),
            days[:, :2].max(axis=1),
            days.max(axis=1),
            shoppers.strengths[:, 0],
            shoppers.days_away,
            shoppers.tables.of("sales", shoppers.items[:, 0])[:, -1],
            *(_total(shoppers, table) for table in (TEXT, "follows", "follows_same_day")),
        ]
        columns = np.stack(facts, axis=1, dtype=np.float32)[:, :, None]
        return np.broadcast_to(columns, (*columns.shape[:2], candidates.ids.shape[1]))


def _total(shoppers: Shoppers, table: str) -> Array:
    keys, values = shoppers.reach(table)
    return np.bincount(keys >> shoppers.bits, values, shoppers.count)
