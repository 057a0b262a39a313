"""The strongest true reason for each of one shopper's candidates."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from core.arrays import Floats, Ints
from recommend.ranker.recommender import Recommender
from recommend.ranker.shoppers import Candidates, Shoppers
from recommend.ranker.signals.signal import Linked
from recommend.ranker.signals.traits import sameness
from recommend.reasons import Reason, Why

# A shared brand, and less so a shared category, is named only where nothing links two products.
_BRAND, _CATEGORY = 1e-8, 1e-12
# Sharing an order says more than the links that come with it.
_BASKET = 1e3


def reasons_for(
    recommender: Recommender, shopper: Shoppers, candidates: Candidates
) -> list[Reason]:
    if not len(ids := candidates.ids[0]):
        return []
    ties = _ties(recommender, shopper, candidates)
    strengths = np.concatenate([each[0] * shopper.recency.T for each in ties.values()])
    kinds, places = np.divmod(strengths.argmax(axis=0), shopper.items.shape[1])
    whys, items, is_seen = list(ties), shopper.items[0].tolist(), shopper.heeded["is_seen"][0]
    is_tied = (strengths.max(axis=0) > 0).tolist()
    is_found = (ids[:, None] == shopper.items[0][~is_seen]).any(axis=1).tolist()
    is_popular = recommender.is_popular(ids).tolist()
    neighbours = next((each for each in recommender.signals if each.name == "user_knn"), None)
    by_neighbours = candidates.is_among(neighbours.proposed(shopper).ids if neighbours else ids[:0])

    def reason(at: int) -> Reason:
        if is_found[at] or (is_tied[at] and not is_seen[places[at]]):
            return Reason(Why.SEARCHED)
        if is_tied[at]:
            return Reason(whys[kinds[at]], items[places[at]])
        if by_neighbours[0, at]:
            return Reason(Why.LIKE_YOU)
        return Reason(Why.POPULAR if is_popular[at] else Why.DISCOVER)

    return list(map(reason, range(len(ids))))


def _ties(recommender: Recommender, shopper: Shoppers, candidates: Candidates) -> dict[Why, Floats]:
    """By product of the history and candidate. Only what shops state counts, nothing imputed."""

    def same(values_of: Callable[[Ints], Ints]) -> Floats:
        return sameness(values_of(shopper.items), values_of(candidates.ids))

    ties: dict[Why, Floats] = defaultdict(lambda: np.zeros(1, np.float32))
    for signal in recommender.signals:
        if isinstance(signal, Linked):
            weight = _BASKET if signal.why == Why.BOUGHT_TOGETHER else signal.weight
            ties[signal.why] = ties[signal.why] + weight * signal.affinities(shopper, candidates)
    if "stated_brands" in shopper.tables.arrays:
        ties[Why.SAME_BRAND] = _BRAND * same(lambda ids: shopper.tables.of("stated_brands", ids))
    ties[Why.SAME_CATEGORY] = _CATEGORY * same(shopper.goods.categories_of)
    return ties
