"""Everything that a product's page shows about it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, F
from django.http import Http404
from django.shortcuts import get_object_or_404

from catalog.cards import offer_order
from catalog.models import Listing, Offer, Product
from reviews.models import Review
from storefront.cards import picture_url, product_url

_REVIEWS_SHOWN = 6


@dataclass(frozen=True)
class ProductDetails:
    product: Product
    url: str
    picture: str | None
    description: str
    attributes: dict[str, str]
    offers: list[Offer]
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
        .values_list("id", "description", "attributes", "model")
    )
    if not listings:  # its shop was suspended a moment ago
        raise Http404
    ids, descriptions, attributes, models = zip(*listings, strict=True)
    offers = Offer.objects.public().filter(listing__in=ids).select_related("shop")
    model = next(filter(None, models), "")
    return ProductDetails(
        product=product,
        url=product_url(product.id, product.title),
        picture=picture_url(product.picture, "large"),
        description=next(filter(None, descriptions), ""),
        attributes={**({"Model": model} if model else {}), **next(filter(None, attributes), {})},
        offers=sorted(offers.annotate(listing_title=F("listing__title")), key=offer_order),
        listing_ids=list(ids),
    )


def badged_offers(offers: Sequence[Offer]) -> list[tuple[Offer, str]]:
    """Each offer with its badge. Only offers in the same condition are compared."""
    conditions = Counter(offer.condition for offer in offers)
    best = {offer.condition: offer for offer in reversed(offers) if offer.in_stock}
    badges = {
        offer: f"Best {condition} price" if len(conditions) > 1 else "Best price"
        for condition, offer in best.items()
        if conditions[condition] > 1
    }
    return [(offer, badges.get(offer, "")) for offer in offers]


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
