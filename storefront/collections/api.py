from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import WindowSerializer, given
from core.money import store_currency
from recommend.collections.live import membership
from recommend.collections.suggesting import in_collection
from search.live import live_catalog
from storefront.api.serializers import ListSerializer
from storefront.cards import cards
from storefront.collections.tiles import all_tiles
from storefront.shopper import lists_for


class CollectionSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(help_text="Kept for as long as the collection is much the same.")
    name = serializers.CharField()
    keywords = serializers.ListField(child=serializers.CharField())
    products = serializers.IntegerField(help_text="How many can be bought now.")
    url = serializers.CharField()
    picture = serializers.CharField(allow_null=True)


class CollectionsSerializer(serializers.Serializer[Any]):
    results = CollectionSerializer(many=True)
    count = serializers.IntegerField()


@extend_schema(responses=CollectionsSerializer)
@api_view()
def collections(request: Request) -> Response:
    """Groups of products that are alike in their text, the largest first."""
    tiles = all_tiles(live_catalog.get())
    return Response(CollectionsSerializer({"results": tiles, "count": len(tiles)}).data)


@extend_schema(parameters=[WindowSerializer], responses=ListSerializer)
@api_view()
def products(request: Request, collection_id: int) -> Response:
    """A collection's typical and popular products."""
    lists = lists_for(request)
    if not (stocked := membership(lists.catalog).stocked.get(collection_id)):
        raise Http404
    ranking = in_collection(lists, stocked, **given(request, WindowSerializer))
    results = cards(ranking, history=lists.history)
    listed = {"results": results, "count": ranking.total, "currency": store_currency().code}
    return Response(ListSerializer(listed).data)
