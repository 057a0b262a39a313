"""What a product's page and its API both know about it, read in one query."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import BigIntegerField
from django.http import Http404
from django.shortcuts import get_object_or_404

from catalog.matching.wording import Wording, page_sources, read_page
from catalog.models import Product
from core.compiled import Slot
from core.joint_query import JointQuery, Parts
from shops.delivery.zones import Destination
from storefront.cards import product_url
from storefront.product.offers import ShownOffer, offer_sources, shown_offers
from storefront.reviews.section import section_sources

_PRODUCT_FIELDS = [field.attname for field in Product._meta.concrete_fields]


@dataclass(frozen=True)
class ProductDetails:
    product: Product
    url: str
    wording: Wording
    offers: list[ShownOffer]
    listing_ids: list[int]
    rows: Mapping[str, list[Any]]


def _sources(product: Slot) -> Parts:
    return {
        "product": Product.objects.filter(id=product).values_list(*_PRODUCT_FIELDS),
        **page_sources(product),
        **offer_sources(product),
    }


_without_reviews = JointQuery(_sources)
_with_reviews = JointQuery(
    lambda product, reader: {**_sources(product), **section_sources(product, reader)}
)


def find_product(product_id: int) -> Product:
    """The public product with this id, or the one that it has become part of."""
    product = get_object_or_404(Product, id=product_id)
    while product.merged_into:
        product = product.merged_into
    if not product.title:
        raise Http404
    return product


def details(product_id: int, place: Destination, *, reader: int | None = None) -> ProductDetails:
    """Of the product that `find_product` gives. With a `reader`, its reviews come too."""
    if product_id > BigIntegerField.MAX_BIGINT:
        raise Http404
    query, others = (_without_reviews, ()) if reader is None else (_with_reviews, (reader,))
    rows = query.rows(product_id, *others)
    if any(row.merged_into_id for row in rows["product"]):
        rows = query.rows(find_product(product_id).id, *others)
    page = read_page(rows)
    if not page or not rows["product"][0].title:
        raise Http404
    product, (wording, listings) = Product(*rows["product"][0]), page
    return ProductDetails(
        product=product,
        url=product_url(product.id, product.title),
        wording=wording,
        offers=shown_offers(rows, listings, place),
        listing_ids=list(listings),
        rows=rows,
    )
