"""The hybrid score. Every list of products is put in order here, unless the shopper sorts it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Floats, Ints, best_first, scaled_to_one
from recommend.reasons import Reason
from recommend.weights.formula import WEIGHTS as WEIGHTS
from recommend.weights.formula import Parts as Parts
from reviews.opinions.averages import steady_polarity
from search.neighbours import Scores
from search.shelf import Shelf

PAGE_SIZE = 24

# Undercutting the other shops by this share earns all that undercutting can.
_FULL_SAVING = 0.2
# What reviewers think of the best offer's shop counts this much, beside the product's own reviews.
_SHOP_WEIGHT = 0.25


@dataclass(frozen=True)
class Entry:
    product_id: int
    score: float
    parts: Parts
    reason: Reason | None = None


@dataclass(frozen=True)
class Ranking:
    entries: list[Entry]
    total: int


def rank(
    shelf: Shelf,
    candidates: Scores,
    *,
    limit: int,
    offset: int = 0,
    is_match: bool = False,
    personal: Callable[[Ints], Floats] | None = None,
    sort_by: Floats | Ints | None = None,
    weights: Parts = WEIGHTS,
) -> Ranking:
    """A window on the candidates, which come with their relevance or recommendation score.

    In a list of matches, price and sentiment count in proportion to relevance, so they cannot
    lift a poor match. `personal` gives the relevance to this shopper of the candidates at some
    positions. It reorders each page by itself: what the shopper looks at between two pages can
    then neither repeat a product nor hide one. `sort_by` overrules the score, highest first.
    Lists of suggestions pass the learned `weights`.
    """
    ids, relevance = candidates.ids, scaled_to_one(candidates.values)
    first, end = offset, offset + limit
    if personal:
        first, end = first // PAGE_SIZE * PAGE_SIZE, -(-end // PAGE_SIZE) * PAGE_SIZE
    if sort_by is None:
        sort_by = hybrid_scores(shelf, Scores(ids, relevance), weights, is_match=is_match)
    at = best_first(sort_by, end)[first:]

    own = personal(at) if personal else relevance[at]
    table = np.stack([own, *(part[ids[at]] * (own if is_match else 1) for part in _parts(shelf))])
    scores = np.array(weights) @ table
    order = np.arange(len(at))
    if personal:
        order = np.lexsort([-scores.round(6), order // PAGE_SIZE])[offset - first :][:limit]
    columns = ids[at][order].tolist(), scores[order].tolist(), table.T[order].tolist()
    entries = [Entry(id_, score, Parts(*its)) for id_, score, its in zip(*columns, strict=True)]
    return Ranking(entries, len(ids))


def hybrid_scores(shelf: Shelf, relevant: Scores, weights: Parts, *, is_match: bool) -> Floats:
    ids, relevance = relevant
    rest = merit(shelf)[ids] if weights == WEIGHTS else _merit_of(shelf, ids, weights)
    return weights.relevance * relevance + (rest * relevance if is_match else rest)


@lru_cache(maxsize=2)  # the present shelf, and the settled one
def merit(shelf: Shelf) -> Floats:
    """By product id, what price and sentiment add to the score at the usual weights."""
    return _merit_of(shelf, slice(None), WEIGHTS)


def _merit_of(shelf: Shelf, ids: Ints | slice, weights: Parts) -> Floats:
    price, sentiment = _parts(shelf)
    return weights.price * price[ids] + weights.sentiment * sentiment[ids]


@lru_cache(maxsize=1)
def _parts(shelf: Shelf) -> tuple[Floats, Floats]:
    sums, opinions = shelf.rows["polarity_sum"], shelf.rows["opinion_count"]
    return price_part(shelf), sentiment_part(sums, opinions, shelf.rows["shop_lean"])


def price_part(shelf: Shelf) -> Floats:
    """Half against other shops' offers of the same product, half against its category's prices."""
    against_shops = 0.5 + 0.5 * np.clip(shelf.rows["saving"] / _FULL_SAVING, -1, 1)
    usual = np.exp(shelf.usual_log_price, dtype=np.float32)[shelf.categories]
    against_category = usual / (usual + shelf.prices.astype(np.float32))
    return np.asarray((against_shops + against_category) / 2 * shelf.buyable)


def sentiment_part(polarity_sums: Floats, opinions: Ints, shop_leans: Floats) -> Floats:
    own = steady_polarity(polarity_sums, opinions.astype(np.float32))
    return np.asarray((np.clip(own + _SHOP_WEIGHT * shop_leans, -1, 1) + 1) / 2)
