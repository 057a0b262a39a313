"""What a shopper has bought and may want again, the most due first."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Array, Floats, Ints, look_up
from recommend.hybrid import Ranking
from recommend.lists import Lists
from recommend.reasons import Reason, Why
from recommend.steps import DAY, LOW_STARS, Act, History
from runs.live import LiveModel
from runs.registry import Fitted
from search.neighbours import Scores

# Purchases closer together than this are one need, met in two orders.
_SHORTEST_INTERVAL = DAY
# What is assumed until the store's own purchases say otherwise.
_USUAL_RATE, _USUAL_INTERVAL = 0.1, 60 * DAY
# A product leans on its category, and that on the store, as if on so many purchases or intervals.
_PRIOR_PURCHASES, _PRIOR_INTERVALS = 10, 2
# After this many intervals with no new purchase, the habit has probably ended.
_LAPSED = 3
_LEAST_DUE = 0.05


class Habits(NamedTuple):
    """By product id. Id 0 stands for the whole store."""

    rates: Floats  # the share of purchases that the same shopper later repeated
    log_intervals: Floats  # the mean logarithm of the seconds until they did


_ASSUMED = Habits(np.array([_USUAL_RATE]), np.log([_USUAL_INTERVAL]))


def fit_habits(steps: Array, categories: Ints) -> Fitted:
    """`categories` are by product id."""
    bought = steps[steps["act"] == Act.PURCHASE]
    bought = bought[np.lexsort([bought["shopper"], bought["item"]])]
    is_same = (np.diff(bought["item"]) == 0) & (np.diff(bought["shopper"]) == 0)
    items, intervals = bought["item"], np.diff(bought["time"])
    is_repeat = is_same & (intervals >= _SHORTEST_INTERVAL)
    categories = look_up(categories, np.arange(max(len(categories), items.max(initial=0) + 1)))
    repeated = np.append(is_repeat, False)[: len(items)]
    rates = _pooled(items, repeated, categories, _USUAL_RATE, _PRIOR_PURCHASES)
    logs, usual = np.log(intervals[is_repeat]), np.log(_USUAL_INTERVAL)
    log_intervals = _pooled(items[repeated], logs, categories, usual, _PRIOR_INTERVALS)
    return Fitted({"again_rates": rates, "again_log_intervals": log_intervals})


def _pooled(items: Ints, values: Array, categories: Ints, assumed: float, prior: int) -> Floats:
    """Each product's mean value, drawn towards its category's, and that towards the store's."""

    def means(groups: Ints, size: int, usual: float | Floats) -> Floats:
        sums, counts = np.bincount(groups, values, size), np.bincount(groups, minlength=size)
        return np.asarray((sums + prior * usual) / (counts + prior), np.float32)

    store = (values.sum() + prior * assumed) / (len(values) + prior)
    by_category = means(categories[items], categories.max() + 1, store)
    by_product = means(items, len(categories), by_category[categories])
    by_product[0] = store
    return by_product


def _opened(fitted: Fitted) -> Habits:
    if "again_rates" not in fitted.arrays:
        return _ASSUMED
    return Habits(fitted.arrays["again_rates"], fitted.arrays["again_log_intervals"])


live_habits = LiveModel("recommend", _opened)


def buy_again(
    lists: Lists, *, limit: int, offset: int = 0, without: Sequence[int] | Ints = ()
) -> Ranking:
    purchases = _kept_purchases(lists.history)
    if not purchases:
        return Ranking([], 0)
    return lists.shown(
        _due(purchases, live_habits.get() or _ASSUMED, time.time()),
        lambda shown: [Reason(Why.BOUGHT_BEFORE)] * len(shown),
        limit=limit,
        offset=offset,
        without=without,
    )


def _kept_purchases(history: History) -> dict[int, list[float]]:
    """When each product was bought, less those rated low or returned and not bought since."""
    steps = history.steps[np.isin(history.steps["act"], (Act.PURCHASE, Act.RETURN))]
    times: dict[int, list[float]] = {}
    for item, act, when in steps[["item", "act", "time"]].tolist():
        if act == Act.RETURN:
            times.pop(item, None)
        elif item not in times or when - times[item][-1] >= _SHORTEST_INTERVAL:
            times.setdefault(item, []).append(when)
    rated = history.ratings
    disliked = set(rated.ids[rated.values <= LOW_STARS].tolist())
    return {item: its for item, its in times.items() if item not in disliked}


def _due(purchases: dict[int, list[float]], habits: Habits, now: float) -> Scores:
    """The chance of a repeat, times how near its time is. The shopper's own repeats weigh most."""
    ids = np.fromiter(purchases, np.int64)
    first, last, repeats = np.array([(t[0], t[-1], len(t) - 1) for t in purchases.values()]).T
    known = np.where(ids < len(habits.rates), ids, 0)
    rates = (habits.rates[known] + repeats / 2) / (1 + repeats / 2)
    own = np.log(np.maximum(last - first, 1) / repeats.clip(min=1))
    intervals = np.exp((habits.log_intervals[known] + 2 * repeats * own) / (1 + 2 * repeats))
    waited = np.maximum(now - last, 0) / intervals
    nearness = waited**2 / (0.25 + waited**2) * _LAPSED / np.maximum(waited, _LAPSED)
    return Scores(ids, np.sqrt(rates * np.maximum(nearness, _LEAST_DUE)))
