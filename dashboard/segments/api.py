from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response

from dashboard.segments.reports import product_audience, segment_rows
from recommend.audience.serializers import AudienceSerializer


class FavouriteSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="Of a collection or a category.")
    share = serializers.FloatField(help_text="Of the segment, who showed interest in it.")
    lift = serializers.FloatField(help_text="That share, over all shoppers'.")


class TopProductSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    title = serializers.CharField()


class SegmentSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(help_text="Its place by size. It may change with each training.")
    name = serializers.CharField()
    shoppers = serializers.IntegerField()
    share = serializers.FloatField()
    recent_share = serializers.FloatField(help_text="Active in the newest 30 days of data.")
    events_per_shopper = serializers.FloatField()
    purchases_per_shopper = serializers.FloatField()
    favourites = FavouriteSerializer(many=True)
    top_products = TopProductSerializer(many=True)


class SegmentsSerializer(serializers.Serializer[Any]):
    results = SegmentSerializer(many=True)
    count = serializers.IntegerField()


class ProductAudienceSerializer(TopProductSerializer):
    audience = AudienceSerializer()
    already_interested = serializers.IntegerField(help_text="Shoppers, in this very product.")


@extend_schema(responses=SegmentsSerializer)
@api_view()
@permission_classes([IsAdminUser])
def segments(request: Request) -> Response:
    """Shoppers grouped by taste, the largest group first."""
    rows = segment_rows()
    return Response(SegmentsSerializer({"results": rows, "count": len(rows)}).data)


@extend_schema(responses=ProductAudienceSerializer)
@api_view()
@permission_classes([IsAdminUser])
def audience(request: Request, product_id: int) -> Response:
    """How many shoppers are likely to be interested in a product, by segment."""
    return Response(ProductAudienceSerializer(product_audience(product_id)).data)
