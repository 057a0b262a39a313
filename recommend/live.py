"""This process's recommender, and what it makes of a history."""

import time
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from activity.models import Event
from recommend.goods import goods_of
from recommend.ranker.recommender import Recommender, untrained
from recommend.ranker.tables import Goods
from recommend.ranker.taste import Taste
from recommend.steps import STEP, History
from runs.live import LiveModel
from runs.registry import Fitted
from search.live import Snapshot
from search.shelf import Shelf

_STAND_IN_EVENTS = 20_000
_TASTES_REMEMBERED = 32


def _opened(fitted: Fitted) -> Recommender | None:
    """An older version has no ranker."""
    facts = fitted.facts.get("ranker")
    return Recommender.stored(fitted.arrays, facts) if facts else None


live_recommender = LiveModel("recommend", _opened)


def recommender_for(catalog: Snapshot) -> Recommender:
    """With no model, a history still leads on by text, and raw counts show what is popular."""
    stored = live_recommender.get()
    if stored and stored.knows_any_shopper:
        return stored
    return _stand_in(catalog.shelf.settled, int(time.monotonic() / 60))


def taste_of(history: History, catalog: Snapshot) -> Taste:
    # Without what the ranker does not read, like histories share one taste.
    steps = history.steering.copy()
    steps["shopper"] = steps["basket"] = 0
    tastes = _remembering(recommender_for(catalog), goods_of(catalog.base, catalog.shelf))
    return tastes(steps.tobytes(), history.is_returning)


@lru_cache(maxsize=1)
def _remembering(recommender: Recommender, goods: Goods) -> Callable[[bytes, bool], Taste]:
    """Most pages add nothing to a shopper's history."""

    @lru_cache(maxsize=_TASTES_REMEMBERED)
    def taste(steps: bytes, is_returning: bool) -> Taste:
        return Taste(recommender, goods, np.frombuffer(steps, STEP), is_returning=is_returning)

    return taste


@lru_cache(maxsize=1)
def _stand_in(shelf: Shelf, minute: int) -> Recommender:
    matched = Event.objects.filter(listing__product__isnull=False)
    newest = matched.order_by("-id").values_list("listing__product", flat=True)
    size = len(shelf.rows)
    events = np.bincount(np.fromiter(newest[:_STAND_IN_EVENTS], int), minlength=size)[:size]
    return untrained((events + shelf.rows["rating_count"]).astype(np.float32))
