"""The weights' part of the nightly model."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Array, Floats, look_up
from recommend.hybrid import price_part, sentiment_part
from recommend.popular import softened
from recommend.steps import Act
from recommend.weights.cases import Case
from recommend.weights.evidence import gather_evidence
from runs.registry import Fitted
from search.neighbours import Scores
from search.shelf import Shelf


def weights_part(cases: Sequence[Case], held_out: Array, shelf: Shelf) -> Fitted:
    """`held_out` are all the steps that the model behind the cases did not see."""
    listed = []
    for (ids, values), target in cases:
        can_buy = look_up(shelf.buyable, ids)
        listed.append(Case(Scores(ids[can_buy], softened(values[can_buy])), target))
    evidence = gather_evidence(listed, price_part(shelf), _sentiment_without(held_out, shelf))
    arrays = {"weights_levels": evidence.levels, "weights_ahead": evidence.ahead}
    return Fitted(arrays, {"weights_cases": evidence.cases})


def _sentiment_without(steps: Array, shelf: Shelf) -> Floats:
    """A target's own review, usually a good one, would make sentiment seem to foretell it."""
    size = len(shelf.rows)
    reviews = steps[(steps["act"] == Act.REVIEW) & (steps["item"] < size)]
    # On the shelf, a review counts as the mean of its stars and its text.
    opinions = np.stack([(reviews["stars"] - 3) / 2, reviews["polarity"]])
    has_any = ~np.isnan(opinions).all(axis=0)
    items, polarity = reviews["item"][has_any], np.nanmean(opinions[:, has_any], axis=0)
    counts = (shelf.rows["opinion_count"] - np.bincount(items, minlength=size)).clip(min=0)
    sums = shelf.rows["polarity_sum"] - np.bincount(items, polarity, size)
    return sentiment_part(sums.clip(-counts, counts), counts, shelf.rows["shop_lean"])
