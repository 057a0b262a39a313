from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import BigIntegerField, F, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_noop

from activity.models import Event
from recommend.collaborative.fitting import Behaviour, fit_recommender
from recommend.collaborative.recommender import EVENT_STRENGTHS, rating_strength
from recommend.collaborative.settings import RecommendSettings
from recommend.collaborative.trial import next_product_trial
from reviews.models import Review
from runs.registry import Fitted, NothingToLearnError, Trainer
from runs.scoring import Trial
from search.live import live_base
from search.neighbours import NO_ROWS

_ROW = np.dtype([("shopper", "i8"), ("item", "i4"), ("time", "f8"), ("value", "f4")])


class RecommendTrainer(Trainer[RecommendSettings]):
    settings_type = RecommendSettings

    def __init__(self) -> None:
        done = _events()
        reviewed = _reviews(Review.objects.exclude(listing=None), "listing__product")
        shops = _reviews(Review.objects.filter(listing=None).exclude(rating=None), "shop")
        if done.empty and reviewed.empty and shops.empty:
            raise NothingToLearnError(
                gettext_noop("There are no events or ratings by known shoppers yet.")
            )
        self._events = len(done)
        self._behaviour = Behaviour(_in_time_order(done, reviewed), _in_time_order(shops))

    def data_size(self) -> dict[str, int]:
        products = self._behaviour.products
        return {
            gettext_noop("events"): self._events,
            gettext_noop("product ratings"): int(products.stars.count()),
            gettext_noop("shop ratings"): len(self._behaviour.shops),
            gettext_noop("shoppers"): products.shopper.nunique(),
            gettext_noop("products"): products["item"].nunique(),
        }

    def trial(self, settings: RecommendSettings) -> Trial | None:
        content = live_base.get()
        return next_product_trial(
            self._behaviour, content.similar if content else NO_ROWS, settings
        )

    def fit(self, settings: RecommendSettings) -> Fitted:
        return Fitted(fit_recommender(self._behaviour, settings).arrays(), asdict(settings))


def _frame(rows: QuerySet[Any], *fields: str) -> pd.DataFrame:
    numbers = (
        (shopper, item, time.timestamp() if time else np.nan, np.nan if value is None else value)
        for shopper, item, time, value in rows.order_by("id").values_list(*fields).iterator()
    )
    return pd.DataFrame(np.fromiter(numbers, _ROW))


def _events() -> pd.DataFrame:
    # Guests get negative numbers, apart from the users' ids.
    shopper = Coalesce("user", -F("visitor"), output_field=BigIntegerField())
    events = Event.objects.annotate(shopper=shopper)
    frame = _frame(events, "shopper", "listing__product", "time", "kind")
    strengths = np.take(EVENT_STRENGTHS, frame.pop("value").to_numpy(int))
    return frame.assign(stars=np.nan, strength=strengths)


def _reviews(reviews: QuerySet[Review], item: str) -> pd.DataFrame:
    frame = _frame(reviews.exclude(user=None), "user", item, "time", "rating")
    stars = frame.pop("value").to_numpy()
    return frame.assign(stars=stars, strength=rating_strength(stars))


def _in_time_order(*frames: pd.DataFrame) -> pd.DataFrame:
    """Equal times keep their order. A row with no time counts as among the oldest."""
    rows = pd.concat(frames, ignore_index=True)
    rows["time"] = rows.time.fillna(rows.time.min()).fillna(0)
    return rows.sort_values("time", kind="stable", ignore_index=True)
