"""The likely audience of a product, as the operator and a seller each may see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from catalog.models import Listing
from recommend.audience.blurring import rounded
from recommend.audience.model import NO_AUDIENCES, Audiences
from runs.live import LiveModel
from search.live import Snapshot
from search.neighbours import Scores
from search.query import find
from shops.models import Shop

_NEIGHBOURS = 50

_stored = LiveModel("recommend", lambda fitted: Audiences.stored(fitted.arrays, fitted.facts))


class Unknown(StrEnum):
    """Why there is no estimate."""

    NO_SEGMENTS = "no_segments"
    TOO_FEW_SHOPPERS = "too_few_shoppers"
    TOO_FEW_SHOPS = "too_few_shops"
    NOT_APPROVED = "not_approved"


@dataclass(frozen=True)
class Share:
    id: int | None  # None for the segments that are too small to name
    name: str
    shoppers: int
    share: float


@dataclass(frozen=True)
class Audience:
    shoppers: int | None = None
    segments: Sequence[Share] = ()  # the largest first
    unknown: Unknown | None = None


def live_audiences() -> Audiences:
    return _stored.get() or NO_AUDIENCES


def operators_audience(product_id: int, title: str, catalog: Snapshot) -> Audience:
    model = live_audiences()
    if not model.segments:
        return Audience(unknown=Unknown.NO_SEGMENTS)
    counts = model.for_operator(product_id, neighbours_of(product_id, title, catalog))
    whole = [round(count) for count in counts.tolist()]
    return _audience(model, sum(whole), whole, 0)


def sellers_audience(shop: Shop, listing: Listing, catalog: Snapshot) -> Audience:
    model = live_audiences()
    if shop.status != Shop.Status.APPROVED:
        return Audience(unknown=Unknown.NOT_APPROVED)
    if not model.segments:
        return Audience(unknown=Unknown.NO_SEGMENTS)
    product_id = listing.product_id or 0
    counts = model.for_seller(
        product_id, neighbours_of(product_id, listing.title, catalog), shop.id
    )
    if counts is None:
        return Audience(unknown=Unknown.TOO_FEW_SHOPS)
    named = [rounded(count) for count in counts[:-1].tolist()]
    others = counts[-1] + counts[:-1][[not each for each in named]].sum()
    return _audience(model, rounded(counts.sum()), named, rounded(others))


def neighbours_of(product_id: int, title: str, catalog: Snapshot) -> Scores:
    """The products most like it in text, also if it is newer than the models."""
    stored = catalog.base.similar.row(product_id)
    if len(stored.ids) and not catalog.is_reworded(product_id):
        return stored
    ids, values = find(catalog.index, title, weakest_share=0).scores
    return Scores(ids[ids != product_id], values[ids != product_id]).best(_NEIGHBOURS)


def _audience(model: Audiences, shoppers: int, by_segment: Sequence[int], others: int) -> Audience:
    if not shoppers:
        return Audience(unknown=Unknown.TOO_FEW_SHOPPERS)
    total = sum(by_segment) + others
    shares = [
        Share(segment.id, segment.name, count, round(count / total, 2))
        for segment, count in zip(model.segments, by_segment, strict=True)
        if count
    ]
    shares.sort(key=lambda each: -each.shoppers)
    rest = [Share(None, "", others, round(others / total, 2))] if others else []
    return Audience(shoppers, shares + rest)
