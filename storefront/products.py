"""Everything that a product's page shows about it."""

from dataclasses import dataclass

from django.db.models import Count, F
from django.http import Http404
from django.shortcuts import get_object_or_404

from catalog.models import Listing, Product
from reviews.models import Review
from storefront.cards import picture_url, product_url
from storefront.offers import ShownOffer, shown_offers

_REVIEWS_SHOWN = 6


@dataclass(frozen=True)
class ProductDetails:
    product: Product
    url: str
    picture: str | None
    description: str
    attributes: dict[str, str]
    pictures: list[str]
    offers: list[ShownOffer]
    listing_ids: list[int]


@dataclass(frozen=True)
class SentimentShare:
    name: str
    count: int
    share: float


def find_product(product_id: int) -> Product:
    """The public product with this id, or the one that it has become part of."""
    product = get_object_or_404(Product, id=product_id)
    while product.merged_into:
        product = product.merged_into
    if not product.title:
        raise Http404
    return product


def details(product: Product) -> ProductDetails:
    listings = list(
        Listing.objects.public()
        .filter(product=product)
        .values_list("id", "description", "attributes", "model", "pictures")
    )
    if not listings:  # its shop was suspended a moment ago
        raise Http404
    ids, descriptions, attributes, models, galleries = zip(*listings, strict=True)
    pictures: list[str] = next(filter(None, galleries), [])
    model = next(filter(None, models), "")
    return ProductDetails(
        product=product,
        url=product_url(product.id, product.title),
        picture=picture_url(pictures[0], "large") if pictures else None,
        pictures=pictures,
        description=next(filter(None, descriptions), ""),
        attributes={**({"Model": model} if model else {}), **next(filter(None, attributes), {})},
        offers=shown_offers(dict(zip(ids, galleries, strict=True))),
        listing_ids=list(ids),
    )


def sentiment_shares(shown: ProductDetails) -> list[SentimentShare]:
    if not shown.product.opinion_count:
        return []
    reviews = Review.objects.filter(listing__in=shown.listing_ids).exclude(sentiment=None)
    counts = dict(reviews.values_list("sentiment").annotate(Count("id")))
    reviewed = sum(counts.values()) or 1
    return [
        SentimentShare(each.label, counts.get(each, 0), counts.get(each, 0) / reviewed)
        for each in reversed(Review.Sentiment)
    ]


def latest_reviews(shown: ProductDetails) -> list[Review]:
    worded = Review.objects.filter(listing__in=shown.listing_ids).exclude(text="")
    newest_first = worded.order_by(F("time").desc(nulls_last=True), "-id")
    return list(newest_first.annotate(shop_name=F("shop__name"))[:_REVIEWS_SHOWN])
