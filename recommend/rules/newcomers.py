"""Who would otherwise go unseen: new products, and the products of small shops."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef, Subquery
from django.utils import timezone

from catalog.models import Offer, PriceChange, Product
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


class Ages(NamedTuple):
    last_old_product: int  # ids are given in order, and an upload under a known SKU keeps its id
    # By product id, up to that one. An old listing gets a later id when a merge is undone.
    is_new_anyway: Mask = np.zeros(0, bool)


_NONE_IS_NEW = Ages(2**62)


@dataclass(frozen=True)
class Newcomers:
    ages: Ages
    is_established: Mask  # by shop id

    def are_new(self, ids: Ints) -> Mask:
        return (ids > np.int64(self.ages.last_old_product)) | look_up(self.ages.is_new_anyway, ids)

    def are_small(self, shops: Ints) -> Mask:
        return ~look_up(self.is_established, shops)


def newcomers_in(catalog: Snapshot, recommender: Recommender) -> Newcomers:
    return Newcomers(
        _ages(catalog.base, timezone.now().date()),
        _established(catalog.base, catalog.shelf.settled, recommender),
    )


@lru_cache(maxsize=1)
def _ages(base: Base, today: date) -> Ages:
    """What the store opened with is not new, however lately it was imported."""
    if not len(base.shelf.listed_ids):
        return _NONE_IS_NEW
    indexings = ModelRun.objects.filter(
        model="search",
        status=ModelRun.Status.PROMOTED,
        data_size__products__gte=int(_OPENING_SHARE * len(base.shelf.listed_ids)),
    )
    opened = indexings.order_by("id").values_list("started", flat=True).first()
    if opened is None:
        return _NONE_IS_NEW
    since = max(opened, datetime.combine(today, time(), UTC) - timedelta(NEW_FOR_DAYS - 1))
    earlier = PriceChange.objects.filter(time__lt=since, from_sales=False)
    is_old = Exists(earlier.filter(offer__listing__product=OuterRef("id")))
    last_old = Product.objects.filter(is_old).order_by("-id").values_list("id", flat=True).first()
    if last_old is None:
        return Ages(0)
    old_offers = Offer.objects.filter(Exists(earlier.filter(offer=OuterRef("id"))))
    new_offers = Offer.objects.filter(id__gt=Subquery(old_offers.order_by("-id").values("id")[:1]))
    passed = Product.objects.filter(
        ~is_old, id__lt=last_old, id__in=new_offers.values("listing__product")
    )
    return Ages(last_old, np.bincount(np.fromiter(passed.values_list("id", flat=True), int)) > 0)


@lru_cache(maxsize=1)
def _established(base: Base, shelf: Shelf, recommender: Recommender) -> Mask:
    shops = stockists_of(base, shelf).cheapest[: len(recommender.trend)]
    # Offers and products are read apart, so a shop can have an offer and no listed product.
    products = shelf.shops.counts(shelf.listed_ids, int(shops.max(initial=0)) + 1)
    interest = np.bincount(shops, recommender.trend[: len(shops)], len(products)).astype(float)
    interest[0] = 0
    shares = np.maximum(products / max(products.sum(), 1), interest / (interest.sum() or 1))
    return np.asarray(shares >= _SMALL / max(int(np.count_nonzero(products)), 1))
