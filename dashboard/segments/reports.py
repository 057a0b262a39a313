"""What the operator's pages and API say of segments and audiences."""

from dataclasses import dataclass
from typing import NamedTuple

from django.shortcuts import get_object_or_404

from catalog.models import Product
from core.bulk import among
from recommend.audience.live import Audience, live_audiences, operators_audience
from recommend.collections.model import joined
from search.live import live_catalog
from search.query import MAX_QUERY_CHARACTERS, find

_MATCHES = 10


class Named(NamedTuple):
    id: int
    title: str


class FavouriteRow(NamedTuple):
    name: str
    share: float
    lift: float


@dataclass(frozen=True)
class SegmentRow:
    id: int
    name: str
    shoppers: int
    share: float
    recent_share: float
    events_per_shopper: float
    purchases_per_shopper: float
    favourites: list[FavouriteRow]
    top_products: list[Named]


@dataclass(frozen=True)
class ProductAudience:
    id: int
    title: str
    audience: Audience
    already_interested: int


def segment_rows() -> list[SegmentRow]:
    model = live_audiences()
    titles = _titles([id_ for each in model.segments for id_ in each.top_products])
    return [
        SegmentRow(
            each.id,
            each.name,
            each.shoppers,
            share=round(each.shoppers / model.shoppers, 3),
            recent_share=round(each.recent_shoppers / each.shoppers, 3),
            events_per_shopper=round(each.events / each.shoppers, 2),
            purchases_per_shopper=round(each.purchases / each.shoppers, 2),
            favourites=[
                FavouriteRow(joined(name), round(share, 3), round(lift, 2))
                for name, share, lift in each.favourites
            ],
            top_products=[Named(id_, titles[id_]) for id_ in each.top_products if id_ in titles],
        )
        for each in model.segments
    ]


def product_audience(product_id: int) -> ProductAudience:
    """Of any product that has a listing, whether or not shoppers can see it."""
    product = get_object_or_404(Product.objects.exclude(listings=None), id=product_id)
    title = product.title or product.listings.order_by("id").values_list("title", flat=True)[0]
    audience = operators_audience(product.id, title, live_catalog.get())
    return ProductAudience(
        product.id, title, audience, int(live_audiences().already(product.id).sum())
    )


def matching_products(query: str) -> list[Named]:
    found = find(live_catalog.get().index, query[:MAX_QUERY_CHARACTERS]).scores
    titles = _titles(ids := found.best(_MATCHES).ids.tolist())
    return [Named(id_, titles[id_]) for id_ in ids if id_ in titles]


def _titles(ids: list[int]) -> dict[int, str]:
    public = Product.objects.filter(id__in=among(ids)).exclude(title="")
    return dict(public.values_list("id", "title")) if ids else {}
