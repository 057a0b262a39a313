"""A shop's pages and API for the audiences of its own listings."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from catalog.models import Listing, Offer
from core.api import WindowSerializer, given, window
from recommend.audience.live import Audience, sellers_audience
from recommend.audience.serializers import AudienceSerializer
from search.live import live_catalog
from shops.access import member_required
from shops.models import Shop
from shops.tokens import TokenView

_PAGE_SIZE = 25
_LONGEST_QUERY = 200


class Row(NamedTuple):
    id: int
    title: str
    product_id: int | None
    audience: Audience


@member_required
@require_safe
def audiences(request: HttpRequest, shop: Shop) -> HttpResponse:
    query = request.GET.get("q", "").replace("\0", " ").strip()[:_LONGEST_QUERY]
    listings = _listings(shop)
    if query:
        listings = listings.filter(Q(title__icontains=query) | Q(_has_offer(sku=query)))
    page = Paginator(listings, _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"shop": shop, "page": page, "rows": _rows(shop, page), "typed": query}
    return render(request, "seller/audience/listings.html", context)


@member_required
@require_safe
def audience(request: HttpRequest, shop: Shop, listing_id: int) -> HttpResponse:
    (row,) = _rows(shop, [get_object_or_404(shop.listings, id=listing_id)])
    return render(request, "seller/audience/listing.html", {"shop": shop, "listing": row})


class AudiencesQuerySerializer(WindowSerializer):
    sku = serializers.CharField(required=False, help_text="Only the listing of this offer.")


class ListingAudienceSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(help_text="The listing's.")
    title = serializers.CharField()
    product_id = serializers.IntegerField()
    audience = AudienceSerializer()


class ListingAudiencesSerializer(serializers.Serializer[Any]):
    results = ListingAudienceSerializer(many=True)
    count = serializers.IntegerField()


class AudiencesView(TokenView):
    @extend_schema(parameters=[AudiencesQuerySerializer], responses=ListingAudiencesSerializer)
    def get(self, request: Request) -> Response:
        """The likely audience of each of the shop's listings, in rounded totals."""
        listings = _listings(self.token.shop)
        if sku := given(request, AudiencesQuerySerializer).get("sku"):
            listings = listings.filter(_has_offer(sku=sku))
        listed = window(request, listings)
        listed["results"] = _rows(self.token.shop, listed["results"])
        return Response(ListingAudiencesSerializer(listed).data)


def _listings(shop: Shop) -> QuerySet[Listing]:
    return shop.listings.only("title", "product", "shop").order_by("-id")


def _has_offer(sku: str) -> Exists:
    return Exists(Offer.objects.filter(listing=OuterRef("id"), sku=sku))


def _rows(shop: Shop, listings: Iterable[Listing]) -> list[Row]:
    catalog = live_catalog.get()
    return [
        Row(each.id, each.title, each.product_id, sellers_audience(shop, each, catalog))
        for each in listings
    ]
