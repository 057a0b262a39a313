"""Trends and alerts, for a shop's token."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import WindowSerializer, given, window
from reviews.aspects.kinds import Aspect
from reviews.inbox.alerts.showing import dismiss_alert, open_alerts
from reviews.inbox.asking import NameField, listing_field
from reviews.inbox.trends.counting import Period
from reviews.inbox.trends.showing import trend_of
from shops.tokens import TokenView


class TrendQuerySerializer(serializers.Serializer[Any]):
    by = NameField(Period, required=False, help_text="month (the default) or week.")
    listing = listing_field()


class TrendCountsSerializer(serializers.Serializer[Any]):
    start = serializers.DateField()
    negative = serializers.IntegerField()
    neutral = serializers.IntegerField()
    positive = serializers.IntegerField()


class TrendSeriesSerializer(serializers.Serializer[Any]):
    aspect = NameField(Aspect, allow_null=True, help_text="Null: whole reviews.")
    periods = TrendCountsSerializer(many=True)


class ComplaintSerializer(serializers.Serializer[Any]):
    aspect = NameField(Aspect)
    count = serializers.IntegerField()
    quotes = serializers.ListField(child=serializers.CharField())


class TroubleSerializer(serializers.Serializer[Any]):
    listing_id = serializers.IntegerField(allow_null=True, help_text="Null: the shop itself.")
    title = serializers.CharField()
    reviews = serializers.IntegerField()
    complaining = serializers.IntegerField(help_text="Negative, or negative about an aspect.")
    complaints = ComplaintSerializer(many=True)


class TrendSerializer(serializers.Serializer[Any]):
    period = NameField(Period)
    series = TrendSeriesSerializer(many=True)
    troubles = TroubleSerializer(many=True)
    counted = serializers.DateTimeField(allow_null=True, help_text="Null: just now.")


class ReviewAlertSerializer(serializers.Serializer[Any]):
    listing_id = serializers.IntegerField()
    title = serializers.CharField(source="listing.title")
    raised = serializers.DateTimeField()
    aspect = NameField(Aspect, allow_null=True)
    recent = serializers.IntegerField()
    recent_displeased = serializers.IntegerField(help_text="Negative or neutral.")
    earlier = serializers.IntegerField()
    earlier_displeased = serializers.IntegerField()


class TrendView(TokenView):
    @extend_schema(parameters=[TrendQuerySerializer], responses=TrendSerializer)
    def get(self, request: Request) -> Response:
        """Sentiment by aspect over twelve periods, and the listings with most complaints."""
        asked, shop = given(request, TrendQuerySerializer), self.token.shop
        listing = (
            get_object_or_404(shop.listings, id=asked["listing"]) if "listing" in asked else None
        )
        return Response(
            TrendSerializer(trend_of(shop, listing, asked.get("by", Period.MONTH))).data
        )


class AlertsView(TokenView):
    @extend_schema(
        parameters=[WindowSerializer],
        responses=inline_serializer(
            "ReviewAlerts",
            {"results": ReviewAlertSerializer(many=True), "count": serializers.IntegerField()},
        ),
    )
    def get(self, request: Request) -> Response:
        """The listings whose reviews have turned for the worse."""
        found = window(request, open_alerts(self.token.shop))
        results = ReviewAlertSerializer(found["results"], many=True).data
        return Response({"results": results, "count": found["count"]})


class AlertView(TokenView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, listing_id: int) -> Response:
        """Dismiss a listing's alert."""
        dismiss_alert(get_object_or_404(self.token.shop.listings, id=listing_id))
        return Response(status=status.HTTP_204_NO_CONTENT)
