from typing import Any

from django.db.models import F, Prefetch
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import WindowSerializer, given, window
from reviews.aspects.kinds import Aspect
from reviews.models import Mention, Review
from storefront.product.details import find_product
from storefront.reviews.filters import ASPECTS, SENTIMENTS, ReviewFilterSerializer, code, narrowed
from storefront.reviews.subjects import Subject, of_product, of_shop, public_shop, reviews_of
from storefront.reviews.summary import ReviewSummary, product_summary, shop_summary


@extend_schema_field({"type": "string", "enum": list(SENTIMENTS)})
class SentimentField(serializers.Field[int, Any, str, Any]):
    def to_representation(self, value: int) -> str:
        return code(Review.Sentiment(value))


@extend_schema_field({"type": "string", "enum": list(ASPECTS)})
class AspectField(serializers.Field[int, Any, str, Any]):
    def to_representation(self, value: int) -> str:
        return code(Aspect(value))


class MentionSerializer(serializers.Serializer[Any]):
    aspect = AspectField()
    sentiment = SentimentField()
    quote = serializers.CharField(help_text="From the title or the text, letter for letter.")


class ReviewSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    shop = serializers.CharField(source="shop_slug", help_text="It, or its listing, is reviewed.")
    time = serializers.DateTimeField(allow_null=True)
    edited = serializers.DateTimeField(allow_null=True)
    rating = serializers.FloatField(allow_null=True)
    title = serializers.CharField()
    text = serializers.CharField()
    origin = serializers.CharField(source="source", help_text="The imported `source`.")
    is_verified_purchase = serializers.BooleanField(
        source="is_verified",
        help_text="Its writer ordered this listing here, or from this shop, and it was delivered.",
    )
    sentiment = SentimentField(allow_null=True)
    aspects = MentionSerializer(many=True, help_text="Empty until a new or edited text is read.")
    helpful = serializers.IntegerField(help_text="How many people said so.")
    reply = serializers.CharField(help_text="The shop's; empty if it has not replied.")
    replied = serializers.DateTimeField(allow_null=True)


class AspectSummarySerializer(serializers.Serializer[Any]):
    aspect = AspectField()
    sentiment = SentimentField()
    count = serializers.IntegerField()
    quote = serializers.CharField(allow_null=True)
    review = serializers.IntegerField(allow_null=True, help_text="The one that is quoted.")


class ReviewSummarySerializer(serializers.Serializer[Any]):
    stars = serializers.DictField(child=serializers.IntegerField())
    sentiments = serializers.DictField(child=serializers.IntegerField())
    aspects = AspectSummarySerializer(many=True)


class ReviewListSerializer(serializers.Serializer[Any]):
    results = ReviewSerializer(many=True)
    count = serializers.IntegerField()
    summary = ReviewSummarySerializer(help_text="Of all the reviews, whatever the filters.")


_documented = extend_schema(
    parameters=[WindowSerializer, ReviewFilterSerializer], responses=ReviewListSerializer
)


@_documented
@api_view()
def product_reviews(request: Request, product_id: int) -> Response:
    """The ratings and reviews of all a product's listings, by default the newest first."""
    found = find_product(product_id)
    return _listed(request, of_product(found.id), product_summary(found.id))


@_documented
@api_view()
def shop_reviews(request: Request, slug: str) -> Response:
    """The ratings and reviews of a shop itself, by default the newest first."""
    shop = public_shop(slug)
    return _listed(request, of_shop(shop.id), shop_summary(shop.id))


def _listed(request: Request, subject: Subject, summary: ReviewSummary) -> Response:
    mentions = Mention.objects.filter(review__is_read=True).order_by("aspect")
    rows = (
        narrowed(reviews_of(subject), given(request, ReviewFilterSerializer))
        .annotate(shop_slug=F("shop__slug"))
        .prefetch_related(Prefetch("mentions", mentions, to_attr="aspects"))
    )
    answer = {**window(request, rows), "summary": _summary(summary)}
    return Response(ReviewListSerializer(answer).data)


def _summary(summary: ReviewSummary) -> dict[str, Any]:
    return {
        "stars": summary.stars,
        "sentiments": {code(each): count for each, count in summary.sentiments.items()},
        "aspects": [
            {
                "aspect": aspect,
                "sentiment": sentiment,
                "count": count,
                "quote": quote and quote.text,
                "review": quote and quote.review,
            }
            for aspect, said in summary.aspects.items()
            for sentiment, count, quote in said
        ],
    }
