"""The candidates for a product's similar products."""

from typing import NamedTuple

import numpy as np

from core.arrays import Ints, scaled_to_one
from recommend.ranker.recommender import Recommender
from recommend.reasons import Reason, Why
from recommend.rules.unlinked import is_unlinked, unlinked_in
from search.live import Snapshot
from search.neighbours import Scores, total

# What being chosen by the same shoppers counts for, beside a likeness in text of up to 1.
_CHOSEN_SHARE = 0.25


class Similar(NamedTuple):
    product_id: int
    likeness: Scores  # by ascending id
    in_text: frozenset[int]

    def reasons(self, ids: Ints) -> list[Reason]:
        whys = (Why.SIMILAR if id_ in self.in_text else Why.ALSO_CHOSEN for id_ in ids.tolist())
        return [Reason(why, self.product_id) for why in whys]


def similar_products(catalog: Snapshot, recommender: Recommender, product_id: int) -> Similar:
    """Alike in text, and more so if the same shoppers chose both."""
    text, chosen = alike_in_text(catalog, product_id), recommender.together.row(product_id)
    likeness = total(
        [
            Scores(text.ids, scaled_to_one(text.values)),
            Scores(chosen.ids, _CHOSEN_SHARE * scaled_to_one(chosen.values)),
        ]
    )
    return Similar(product_id, likeness, frozenset(text.ids.tolist()))


def alike_in_text(catalog: Snapshot, product_id: int) -> Scores:
    unlinked = unlinked_in(catalog)
    if is_unlinked(catalog, product_id) or catalog.is_reworded(product_id):
        return unlinked.neighbours(product_id)
    stored, uploads = catalog.base.similar.row(product_id), unlinked.like(product_id)
    return Scores(np.append(stored.ids, uploads.ids), np.append(stored.values, uploads.values))
