from typing import Any

from django.db.models import F, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import WindowSerializer, window
from reviews.models import Review
from storefront.product.details import find_product
from storefront.product.reviews import NEWEST_FIRST, reviews_of
from storefront.product.shop_reviews import public_shop, reviews_of_shop


class ReviewSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    shop = serializers.CharField(source="shop_slug", help_text="It, or its listing, is reviewed.")
    time = serializers.DateTimeField(allow_null=True)
    rating = serializers.FloatField(allow_null=True)
    title = serializers.CharField()
    text = serializers.CharField()
    origin = serializers.CharField(source="source", help_text="The imported `source`.")
    is_verified_purchase = serializers.BooleanField(
        source="is_verified",
        help_text="Its writer ordered this listing here, or from this shop, and it was delivered.",
    )


class ReviewListSerializer(serializers.Serializer[Any]):
    results = ReviewSerializer(many=True)
    count = serializers.IntegerField()


@extend_schema(parameters=[WindowSerializer], responses=ReviewListSerializer)
@api_view()
def product_reviews(request: Request, product_id: int) -> Response:
    """The ratings and reviews of all a product's listings, the newest first."""
    reviews = reviews_of(find_product(product_id).id)
    return _listed(request, reviews)


@extend_schema(parameters=[WindowSerializer], responses=ReviewListSerializer)
@api_view()
def shop_reviews(request: Request, slug: str) -> Response:
    """The ratings and reviews of a shop itself, the newest first."""
    return _listed(request, reviews_of_shop(public_shop(slug)))


def _listed(request: Request, reviews: QuerySet[Review]) -> Response:
    rows = reviews.annotate(shop_slug=F("shop__slug")).order_by(*NEWEST_FIRST)
    return Response(ReviewListSerializer(window(request, rows)).data)
