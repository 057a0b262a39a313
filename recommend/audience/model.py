"""Shopper segments, and their interest in topics and products. Nothing here is by person.

A topic is a collection or, for products that are in none, a category.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Array, Floats, Ints, look_up
from recommend.audience.settings import NEGLIGIBLE_RIVAL, ONE_RIVAL
from recommend.collections.model import joined
from search.neighbours import NO_ROWS, Scores, SparseRows

NO_TOPIC = 0
# How many shoppers the split of a product's topics, and then of its neighbours, counts for.
_TOPIC_PRIOR = 40
_NEIGHBOUR_PRIOR = 10


class Favourite(NamedTuple):
    name: Sequence[str]  # a topic's, in phrases
    share: float  # of the segment's shoppers, who showed interest in it
    lift: float  # that share, over all shoppers'


@dataclass(frozen=True)
class Segment:
    id: int  # its place by size, from 1
    phrases: Sequence[str]  # of its name
    shoppers: int
    recent_shoppers: int
    events: int
    purchases: int
    favourites: Sequence[Favourite]
    top_products: Sequence[int]

    @property
    def name(self) -> str:
        return joined(self.phrases)


@dataclass(frozen=True, eq=False)
class Audiences:
    segments: Sequence[Segment] = ()
    topic_of: Ints = field(default_factory=lambda: np.zeros(0, np.int16))  # by product id
    # By topic and segment, the shoppers who showed interest.
    reach: Ints = field(default_factory=lambda: np.zeros((1, 0), int))
    # The same for sellers. It has a last column for the segments that are too small to name.
    blurred: Ints = field(default_factory=lambda: np.zeros((1, 1), int))
    # By topic and shop id, that shop's share of the interest.
    shop_shares: Floats = field(default_factory=lambda: np.zeros((1, 1), np.float32))
    by_product: SparseRows = NO_ROWS  # by product and segment, the shoppers who showed interest

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], facts: Mapping[str, Any]) -> "Audiences":
        if not facts.get("segments"):
            return NO_AUDIENCES
        segments = [
            Segment(**each | {"favourites": [Favourite(*its) for its in each["favourites"]]})
            for each in facts["segments"]
        ]
        return cls(
            segments,
            by_product=SparseRows.stored(arrays, "audience_by_product"),
            **{name: arrays[f"audience_{name}"] for name in _ARRAYS},
        )

    def arrays(self) -> dict[str, Array]:
        tables = {f"audience_{name}": getattr(self, name) for name in _ARRAYS}
        return tables | self.by_product.arrays("audience_by_product")

    def facts(self) -> dict[str, Any]:
        return {"segments": list(map(asdict, self.segments))}

    @property
    def shoppers(self) -> int:
        return sum(each.shoppers for each in self.segments)

    def topics(self, product_id: int, neighbours: Scores) -> Floats:
        """By topic, shares that sum to one; all 0 if nothing places the product."""
        weights = neighbours.values**2
        ids = np.append(neighbours.ids, product_id)
        own_weight = weights.sum() or 1  # half, if it is in a topic
        shares = np.bincount(
            look_up(self.topic_of, ids), np.append(weights, own_weight), len(self.reach)
        )
        shares[NO_TOPIC] = 0
        return np.asarray(shares / (shares.sum() or 1))

    def already(self, product_id: int) -> Floats:
        """By segment, the shoppers who showed interest in this very product."""
        return self.by_product.row(product_id).at(np.arange(len(self.segments)))

    def for_operator(self, product_id: int, neighbours: Scores) -> Floats:
        """By segment. Its topics give the size; its own shoppers and its neighbours' the split."""
        reach = self.topics(product_id, neighbours) @ self.reach
        own = self.already(product_id)
        closeness = (neighbours.values / neighbours.values.max(initial=1e-9)) ** 2
        near = self.by_product.spread(Scores(neighbours.ids, closeness)).at(np.arange(len(own)))
        split = _shares(near + _TOPIC_PRIOR * _shares(reach))
        split = _shares(own + _NEIGHBOUR_PRIOR * split)
        sizes = [each.shoppers for each in self.segments]
        return np.asarray((split * max(reach.sum(), own.sum())).clip(own, sizes))

    def for_seller(self, product_id: int, neighbours: Scores, shop_id: int) -> Floats | None:
        """By column of `blurred`, and from nothing else. None if it would describe one rival."""
        topics = self.topics(product_id, neighbours)
        allowed = topics * ~self._is_one_rivals(shop_id)
        if allowed.sum() < topics.sum() / 2:
            return None
        return np.asarray(_shares(allowed) @ self.blurred)

    def _is_one_rivals(self, shop_id: int) -> Array:
        """By topic. A seller can take their own part from a total, so it is no cover."""
        is_rival = np.arange(self.shop_shares.shape[1]) != shop_id
        rivals = self.shop_shares[:, is_rival]
        rival = rivals.max(axis=1, initial=0)
        return np.asarray((rival >= ONE_RIVAL * rivals.sum(axis=1)) & (rival >= NEGLIGIBLE_RIVAL))


def _shares(counts: Floats) -> Floats:
    return np.asarray(counts / (counts.sum() or 1))


_ARRAYS = "topic_of", "reach", "blurred", "shop_shares"
NO_AUDIENCES = Audiences()
