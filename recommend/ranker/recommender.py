"""The pipeline: signals propose candidates and describe them, and the network ranks them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from core.arrays import Array, Floats, Ints, Mask, look_up, places_of
from recommend.ranker.keyed import best_of_each, joined, links_from, summed
from recommend.ranker.network import Network, Task
from recommend.ranker.settings import Blend, Fading
from recommend.ranker.shoppers import TEXT, Candidates, Shoppers
from recommend.ranker.signals import SIGNALS
from recommend.ranker.signals.signal import Signal
from recommend.ranker.tables import Goods, Tables
from recommend.stars.model import RatingModel
from search.neighbours import Scores, SparseRows

CANDIDATES = 300
# Raised whenever features change their meaning, so that an older network is not used on them.
LAYOUT = 1
# How far the odds of a purchase, and a predicted star, move a score.
_PURCHASE_POWER, _STAR_POWER = 0.25, 0.05
# The blend's sum is raised to this power to be read as a chance.
BLEND_POWER = 2
# Popular: among this share of the products that shoppers have shown any interest in.
_POPULAR_SHARE = 0.25
_DISLIKES_HEEDED = 10
# A product just like a disliked one keeps exp(-this) of its score.
_DISLIKE = 2


@dataclass(frozen=True)
class Judges:
    """Each one's share of a score. They sum to 1."""

    blend: float = 1
    next: float = 0
    returning: float = 0  # for a shopper who is here now, this goes to `next`


@dataclass(frozen=True, eq=False)
class Recommender:
    tables: Tables
    signals: Sequence[Signal]
    blend: Blend
    network: Network | None = None
    judges: Judges = field(default_factory=Judges)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], facts: Mapping[str, Any]) -> "Recommender":
        known = {each.name: each for each in SIGNALS}
        if facts["layout"] != LAYOUT:
            raise ValueError("The recommender is of an earlier release.")
        return cls(
            Tables(arrays),
            [known[name] for name in facts["signals"]],
            Blend(facts["blend"]["weights"], Fading(**facts["blend"]["fading"])),
            Network.stored(arrays) if "network_scaling" in arrays else None,
            Judges(**facts["judges"]),
        )

    def arrays(self) -> dict[str, Array]:
        return {**self.tables.arrays, **(self.network.arrays() if self.network else {})}

    def facts(self) -> dict[str, Any]:
        return {
            "layout": LAYOUT,
            "signals": [each.name for each in self.signals],
            "blend": asdict(self.blend),
            "judges": asdict(self.judges),
        }

    @property
    def trend(self) -> Floats:
        """Recent interest, by product id."""
        return self.tables.arrays["trend"]

    @property
    def together(self) -> SparseRows:
        return self.tables.rows("item_knn")

    @property
    def baskets(self) -> SparseRows:
        return self.tables.rows("bought_together")

    @property
    def ratings(self) -> RatingModel:
        return self.tables.ratings

    @cached_property
    def knows_any_shopper(self) -> bool:
        return bool(self.trend.any())

    def is_popular(self, ids: Ints) -> Mask:
        return np.asarray(look_up(self.trend, ids) >= self._least_of_the_popular)

    @cached_property
    def _least_of_the_popular(self) -> float:
        some = self.trend[self.trend > 0]
        return float(np.quantile(some, 1 - _POPULAR_SHARE, method="lower")) if len(some) else np.inf

    @cached_property
    def proposers(self) -> list[tuple[Signal, float]]:
        weights = self.blend.weights
        return [(each, weights[each.name]) for each in self.signals if weights.get(each.name)]

    def shoppers(self, interests: Array, lengths: Ints, goods: Goods) -> Shoppers:
        return Shoppers(interests, lengths, self.tables, goods, self.blend.fading)

    def candidates(self, shoppers: Shoppers, count: int = CANDIDATES) -> Ints:
        """For each shopper, the blend's best of what is on offer and new to them, best first."""
        bits = shoppers.bits
        keys, values = summed(
            signal.proposed(shoppers).times(weight) for signal, weight in self.proposers
        )
        is_seen = np.zeros(shoppers.count << bits, bool)
        is_seen[shoppers.seen] = True
        ids, offered = keys & (1 << bits) - 1, shoppers.goods.offered
        at = np.flatnonzero(offered.take(ids, mode="clip") & (ids < len(offered)) & ~is_seen[keys])
        keys = best_of_each(Scores(keys[at], values[at]), count, bits).ids
        places = places_of(keys >> bits)
        rows = np.zeros((shoppers.count, places.max(initial=0) + 1), np.intp)
        rows[keys >> bits, places] = keys & (1 << bits) - 1
        return rows

    def described(
        self, shoppers: Shoppers, candidates: Candidates, signals: Sequence[Signal]
    ) -> dict[str, Floats]:
        """These signals' features, and last the blend's sum."""
        found = {each.name: each.described(shoppers, candidates) for each in signals}
        others = (
            signal.proposed(shoppers).times(weight)
            for signal, weight in self.proposers
            if signal.name not in found
        )
        blended = candidates.scores(joined(others))[:, None]
        for signal, weight in self.proposers:
            if signal.name in found:
                blended += weight * found[signal.name][:, :1]
        return found | {"blend": blended}

    @cached_property
    def _trimmed(self) -> tuple[Network | None, list[Signal]]:
        """A signal that the network has dropped is not worked out."""
        if not self.network:
            return None, []
        network = self.network.trimmed()
        return network, [each for each in self.signals if each.name in network.signals]

    def votes(self, shoppers: Shoppers, candidates: Candidates) -> Floats:
        """By shopper, candidate and judge; and last, how much the shopper would like to have it."""
        ids, (network, signals) = candidates.ids, self._trimmed
        features = side_by_side(self.described(shoppers, candidates, signals))
        votes = np.ones((*ids.shape, 4))
        votes[..., 0] = (features[..., -1].astype(float) + 1e-4) ** BLEND_POWER
        if network:
            outputs = network(features).astype(float).clip(-50, 50)
            votes[..., 1] = np.exp(outputs[..., Task.NEXT])
            votes[..., 2] = votes[..., 1] * np.exp(outputs[..., Task.RETURNING])
            votes[..., 3] = (1 + np.exp(-outputs[..., Task.PURCHASE])) ** -_PURCHASE_POWER
            votes[..., 3] *= np.exp(_STAR_POWER * outputs[..., Task.STARS])
        votes[..., 3] *= despite_dislikes(shoppers, candidates)
        return np.asarray(votes * (ids > 0)[..., None])

    def scales(self, votes: Floats, is_returning: Mask) -> Floats:
        """By shopper and judge, what makes its votes on the candidates sum to its share."""
        blend, next_, returning = vars(self.judges).values()
        shares = np.where(
            is_returning[:, None], (blend, next_, returning), (blend, next_ + returning, 0)
        )
        totals = votes[..., :3].sum(axis=1)
        return np.asarray(shares / np.where(totals > 0, totals, 1))


def scores_of(votes: Floats, scales: Floats) -> Floats:
    return np.asarray((votes[..., :3] @ scales[..., None])[..., 0] * votes[..., 3])


def side_by_side(described: Mapping[str, Floats]) -> Floats:
    """By shopper, candidate and feature."""
    features = np.concatenate(list(described.values()), axis=1, dtype=np.float32)
    return np.ascontiguousarray(features.transpose(0, 2, 1))


def starting_blend(signals: Sequence[Signal]) -> Blend:
    return Blend({each.name: each.weight for each in signals if each.weight})


def untrained(trend: Floats) -> Recommender:
    """It needs no tables: a history leads on by text and by searches."""
    signals = [each for each in SIGNALS if each.name in (TEXT, "searches")]
    return Recommender(Tables({"trend": trend}), signals, starting_blend(signals))


def despite_dislikes(shoppers: Shoppers, candidates: Candidates) -> Floats | float:
    """A rule, and not left to the network: it must hold in a store that has seen no dislike yet."""
    is_disliked = shoppers.interests["strength"] < 0
    if not is_disliked.any():
        return 1.0
    disliked = shoppers.newest(is_disliked, _DISLIKES_HEEDED)
    keys, strengths = shoppers.keys(disliked["item"]), disliked["strength"].ravel()
    likeness = sum(
        candidates.scores(links_from(keys, shoppers.table(name), shoppers.bits).weighted(strengths))
        for name in (TEXT, "item_knn")
    )
    return np.asarray(np.exp(_DISLIKE * np.maximum(likeness, -1)))
