"""What the shopper's recent searches found. The other signals lead on from there."""

import numpy as np

from recommend.ranker.shoppers import Shoppers
from recommend.ranker.signals.signal import Signal
from search.neighbours import Scores


class Searched(Signal):
    def propose(self, shoppers: Shoppers) -> Scores:
        at = np.flatnonzero(~shoppers.heeded["is_seen"] & (shoppers.items > 0))
        return Scores(shoppers.keys(shoppers.items)[at], shoppers.recency.ravel()[at])
