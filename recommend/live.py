"""This process's recommender, and what it makes of a history."""

import time
from functools import lru_cache

import numpy as np

from activity.models import Event
from recommend.ranker.recommender import Recommender, untrained
from recommend.ranker.settings import RecommendSettings
from recommend.ranker.taste import Taste
from recommend.steps import NO_HISTORY, History
from runs.live import LiveModel
from search.live import Snapshot
from search.shelf import Shelf

_STAND_IN_EVENTS = 20_000

live_recommender = LiveModel(
    "recommend",
    lambda fitted: Recommender.stored(fitted.arrays, RecommendSettings(**fitted.facts["ranker"])),
)


def recommender_for(catalog: Snapshot) -> Recommender:
    """With no model, a history still leads on by text, and raw counts show what is popular."""
    return live_recommender.get() or _stand_in(catalog.shelf.settled, int(time.monotonic() / 60))


def taste_of(history: History, catalog: Snapshot) -> Taste:
    heeded = history if history.is_personalised else NO_HISTORY
    return Taste(recommender_for(catalog), catalog.base.similar, heeded)


@lru_cache(maxsize=1)
def _stand_in(shelf: Shelf, minute: int) -> Recommender:
    newest = Event.objects.order_by("-id").values_list("listing__product", flat=True)
    size = len(shelf.rows)
    events = np.bincount(np.fromiter(newest[:_STAND_IN_EVENTS], int), minlength=size)[:size]
    return untrained((events + shelf.rows["rating_count"]).astype(np.float32))
