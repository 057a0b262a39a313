"""Products that more shoppers want lately than their own past would predict."""

import time
from collections.abc import Sequence

import numpy as np

from catalog.categories import Branch
from core.arrays import Array, Floats, Ints, changes, look_up
from recommend.hybrid import Ranking
from recommend.in_category import is_in
from recommend.lists import Lists
from recommend.reasons import Reason, Why
from recommend.steps import DAY, LOW_STARS, Act
from runs.live import LiveModel
from runs.registry import Fitted
from search.neighbours import NO_SCORES, Scores

_INTEREST = (Act.VIEW, Act.CART, Act.PURCHASE, Act.REVIEW)
# "Lately" is the shortest of these in which enough products rise. A quiet store needs longer.
_WINDOW_DAYS = (7, 14, 28)
_ENOUGH = 12
_EARLIER_WINDOWS = 4
_FEWEST_SHOPPERS = 3
_SMALLEST_RISE = 3.0  # in standard deviations of what chance gives
_KEPT = 5000
_CANDIDATES = 200


def fit_trending(steps: Array) -> Fitted:
    """`steps` are in time order. The windows end at the newest, unless it is dated ahead."""
    steps = steps[: np.searchsorted(steps["time"], time.time() + DAY)]
    found = NO_SCORES
    if len(steps):
        span = steps["time"][-1] - steps["time"][0]
        for days in _WINDOW_DAYS:
            # A young store's window is short, so that there is a past to compare it with.
            window = min(days * DAY, max(span / 2, DAY))
            found = max(found, _rising(steps, window), key=lambda scores: len(scores.ids))
            if len(found.ids) >= _ENOUGH:
                break
    ids, rises = found.best(_KEPT)
    return Fitted({"trending_ids": ids.astype(np.int32), "trending_rises": rises.astype("f4")})


def _rising(steps: Array, window: float) -> Scores:
    end = steps["time"][-1]
    windows = min(_EARLIER_WINDOWS, (end - steps["time"][0]) / window - 1)
    if windows <= 0:
        return NO_SCORES
    shoppers = _shoppers_by_window(steps, end, window)
    lately, earlier = shoppers[:, 0], shoppers[:, 1:].sum(axis=1)
    # A product must outgrow both its own past and the store as a whole.
    growth = lately.sum() / earlier.sum() if earlier.any() else 0
    scale = max(growth, 1 / windows)
    expected = earlier * scale
    rises: Floats = (lately - expected) / np.sqrt(expected * (1 + scale) + 1)
    ids = np.flatnonzero((lately >= _FEWEST_SHOPPERS) & (rises >= _SMALLEST_RISE))
    return Scores(ids, rises[ids])


def _shoppers_by_window(steps: Array, end: float, window: float) -> Ints:
    """By product id and window, newest first. A shopper counts once, however often they click."""
    width = _EARLIER_WINDOWS + 1
    steps = steps[np.searchsorted(steps["time"], end - width * window, "right") :]
    keen = np.isin(steps["act"], _INTEREST) & ~(steps["stars"] <= LOW_STARS)
    ages = ((end - steps["time"][keen]) // window).astype(np.int64).clip(max=width - 1)
    cells = steps["item"][keen].astype(np.int64) * width + ages
    size = (int(steps["item"].max()) + 1) * width
    _, shoppers = np.unique(steps["shopper"][keen], return_inverse=True)
    keys = np.sort(shoppers * size + cells)  # many times quicker than `unique`
    distinct = keys[changes(keys)]
    return np.bincount(distinct % size, minlength=size).reshape(-1, width)


def _opened(fitted: Fitted) -> Scores:
    if "trending_ids" not in fitted.arrays:
        return NO_SCORES
    return Scores(
        np.array(fitted.arrays["trending_ids"]), np.array(fitted.arrays["trending_rises"])
    )


live_trending = LiveModel("recommend", _opened)


def trending(
    lists: Lists,
    *,
    limit: int,
    offset: int = 0,
    category: Branch | None = None,
    without: Sequence[int] | Ints = (),
) -> Ranking:
    ids, rises = live_trending.get() or NO_SCORES
    keep = look_up(lists.shelf.buyable, ids)
    if category:
        keep &= is_in(category, lists.shelf, ids)
    if not keep.any():
        return Ranking([], 0)
    best = np.flatnonzero(keep)[:_CANDIDATES]
    return lists.shown(
        Scores(ids[best], np.sqrt(rises[best])),
        lambda shown: [Reason(Why.TRENDING)] * len(shown),
        limit=limit,
        offset=offset,
        without=without,
    )
