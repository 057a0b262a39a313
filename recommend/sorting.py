"""The orders that a shopper can choose instead of the hybrid score."""

import numpy as np
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from core.arrays import Floats, Ints, Mask
from search.shelf import Shelf

# One rating of five stars must not outrank a hundred that average 4.8.
_PRIOR_RATINGS, _PRIOR_STARS = 3, 3.5
_BEYOND_ANY_PRICE = 2**60


class Order(TextChoices):
    BEST = "best", _("Best match")
    CHEAPEST = "price", _("Lowest price")
    DEAREST = "-price", _("Highest price")
    RATING = "rating", _("Best rated")
    NEWEST = "newest", _("Newest")


def sort_keys(order: str, shelf: Shelf, ids: Ints, prices: Ints, in_stock: Mask) -> Floats | Ints:
    """The highest comes first. By price, what cannot be bought comes last."""
    if order == Order.NEWEST:
        return ids
    if order == Order.RATING:
        ratings, stars = shelf.rows["rating_count"][ids], shelf.rows["rating_sum"][ids]
        mean = (stars + _PRIOR_RATINGS * _PRIOR_STARS) / (ratings + _PRIOR_RATINGS)
        return np.where(ratings > 0, mean, 0)
    return np.asarray(
        (prices if order == Order.DEAREST else -prices) + in_stock * _BEYOND_ANY_PRICE
    )
