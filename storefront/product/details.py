"""Everything that a product's page shows about it."""

from dataclasses import dataclass

from django.db.models import Count, F
from django.http import Http404
from django.shortcuts import get_object_or_404

from catalog.matching.wording import read_page
from catalog.models import Product
from reviews.models import Review
from storefront.cards import picture_url, product_url
from storefront.product.offers import ShownOffer, shown_offers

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
    if not (page := read_page(product.id)):  # its shop was suspended a moment ago
        raise Http404
    wording, galleries = page
    return ProductDetails(
        product=product,
        url=product_url(product.id, product.title),
        picture=picture_url(wording.pictures[0], "large") if wording.pictures else None,
        pictures=wording.pictures,
        description=wording.description,
        attributes={**({"Model": wording.model} if wording.model else {}), **wording.attributes},
        offers=shown_offers(galleries),
        listing_ids=list(galleries),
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
