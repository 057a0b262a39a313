"""Who would otherwise go unseen: new products, and the products of small shops."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

import numpy as np
from django.db.models import Exists, OuterRef
from django.utils import timezone

from catalog.models import PriceChange, Product
from core.arrays import Ints, Mask, look_up
from recommend.ranker.recommender import Recommender
from recommend.rules.stockists import stockists_of
from runs.models import ModelRun
from search.base import Base
from search.live import Snapshot
from search.shelf import Shelf

NEW_FOR_DAYS = 14
# A small shop has under this much of an equal share, both of the products and of the interest.
_SMALL = 0.5
# The store had opened once an index held this share of today's products.
_OPENING_SHARE = 0.1
_NEVER = 2**62


@dataclass(frozen=True)
class Newcomers:
    last_old_product: int  # ids are given in order, and an upload under a known SKU keeps its id
    is_established: Mask  # by shop id

    def are_new(self, ids: Ints) -> Mask:
        return ids > np.int64(self.last_old_product)

    def are_small(self, shops: Ints) -> Mask:
        return ~look_up(self.is_established, shops)


def newcomers_in(catalog: Snapshot, recommender: Recommender) -> Newcomers:
    return Newcomers(
        _last_old_product(catalog.base, timezone.now().date()),
        _established(catalog.base, catalog.shelf.settled, recommender),
    )


@lru_cache(maxsize=1)
def _last_old_product(base: Base, today: date) -> int:
    """What the store opened with is not new, however lately it was imported."""
    if not len(base.shelf.listed_ids):
        return _NEVER
    indexings = ModelRun.objects.filter(
        model="search",
        status=ModelRun.Status.PROMOTED,
        data_size__products__gte=int(_OPENING_SHARE * len(base.shelf.listed_ids)),
    )
    opened = indexings.order_by("id").values_list("started", flat=True).first()
    if opened is None:
        return _NEVER
    since = max(opened, datetime.combine(today, time(), UTC) - timedelta(NEW_FOR_DAYS - 1))
    earlier = PriceChange.objects.filter(
        offer__listing__product=OuterRef("id"), time__lt=since, from_sales=False
    )
    old = Product.objects.filter(Exists(earlier)).order_by("-id").values_list("id", flat=True)
    return old.first() or 0


@lru_cache(maxsize=1)
def _established(base: Base, shelf: Shelf, recommender: Recommender) -> Mask:
    products = shelf.shops.counts(shelf.listed_ids, 1)
    shops = stockists_of(base, shelf).cheapest[: len(recommender.trend)]
    interest = np.bincount(shops, recommender.trend[: len(shops)], len(products)).astype(float)
    interest[0] = 0
    shares = np.maximum(products / max(products.sum(), 1), interest / (interest.sum() or 1))
    return np.asarray(shares >= _SMALL / max(int(np.count_nonzero(products)), 1))
