"""Which shops a shopper should like, from the ratings that shoppers gave to shops."""

from collections.abc import Sequence

import numpy as np

from recommend.stars.model import NO_RATINGS, RatingModel
from recommend.steps import History
from runs.live import LiveModel
from shops.models import Shop

live_shop_ratings = LiveModel(
    "recommend", lambda fitted: RatingModel.stored(fitted.arrays, "shops")
)


def by_expected_rating(history: History, shops: Sequence[Shop]) -> list[Shop]:
    """The shops that this shopper should rate highest come first."""
    ids = np.array([shop.id for shop in shops], int)
    _, lift = (live_shop_ratings.get() or NO_RATINGS).usual_and_lift(history.shop_ratings, ids)
    order = sorted(range(len(shops)), key=lambda at: (-lift[at], -(shops[at].rating or 0)))
    return [shops[at] for at in order]
