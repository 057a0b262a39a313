"""The hybrid score. Every list of products is put in order here, and nowhere else."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Array, Floats, best_first, scaled_to_one
from search.neighbours import Scores
from search.shelf import Shelf


class Parts(NamedTuple):
    """Each from 0 to 1."""

    relevance: float
    price: float
    sentiment: float


WEIGHTS = Parts(relevance=0.8, price=0.1, sentiment=0.1)

# Undercutting the other shops by this share earns all that undercutting can.
_FULL_SAVING = 0.2
# A product starts with a few mildly good opinions, so one review moves it only a little.
_PRIOR_OPINIONS = 3
_PRIOR_POLARITY = 0.4


@dataclass(frozen=True)
class Entry:
    product_id: int
    score: float
    parts: Parts


@dataclass(frozen=True)
class Ranking:
    entries: list[Entry]
    total: int


def rank(shelf: Shelf, candidates: Scores, *, limit: int, offset: int = 0) -> Ranking:
    """One page of the candidates, which come with their relevance or recommendation score."""
    table = parts(shelf, candidates)
    scores = weighted_sum(table)
    page = best_first(scores, offset + limit)[offset:]
    columns = candidates.ids[page].tolist(), scores[page].tolist(), table[:, page].T.tolist()
    entries = [Entry(id_, score, Parts(*own)) for id_, score, own in zip(*columns, strict=True)]
    return Ranking(entries, len(scores))


def parts(shelf: Shelf, candidates: Scores) -> Floats:
    """A row for each of the Parts, and a column for each candidate."""
    rows = shelf.rows[candidates.ids]
    return np.stack([scaled_to_one(candidates.values), _price(shelf, rows), _sentiment(rows)])


def weighted_sum(table: Floats) -> Floats:
    return np.asarray((np.array(WEIGHTS)[:, None] * table).sum(axis=0))


def _price(shelf: Shelf, rows: Array) -> Floats:
    """Half against other shops' offers of the same product, half against its category's prices."""
    against_shops = 0.5 + 0.5 * np.clip(rows["saving"] / _FULL_SAVING, -1, 1)
    usual = np.exp(shelf.usual_log_price[rows["category"]])
    against_category = usual / (usual + rows["price"])
    return np.where(rows["in_stock"], (against_shops + against_category) / 2, 0.0)


def _sentiment(rows: Array) -> Floats:
    polarity = (rows["polarity_sum"] + _PRIOR_OPINIONS * _PRIOR_POLARITY) / (
        rows["opinion_count"] + _PRIOR_OPINIONS
    )
    return np.asarray((polarity + 1) / 2)
