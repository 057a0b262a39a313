"""The shopper's API: the same lists as the pages, from the same functions."""

from typing import Any

from django.views.decorators.cache import never_cache
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import WindowSerializer, given
from core.money import store_currency
from recommend.again import buy_again
from recommend.hybrid import Ranking
from recommend.lists import Lists
from recommend.trending import trending
from search.live import live_catalog
from storefront.api import serializers
from storefront.api.serializers import NarrowingSerializer
from storefront.cards import cards
from storefront.front.suggested import for_you
from storefront.front.suggested_shops import suggested_shops
from storefront.product.details import find_product
from storefront.shopper import coverage_for, lists_for


@never_cache
@extend_schema(parameters=[NarrowingSerializer], responses=serializers.RecommendationsSerializer)
@api_view()
def recommendations(request: Request) -> Response:
    """The home page's list: personal for a shopper with a history, popular for a stranger."""
    lists = lists_for(request)
    listed = _listed(lists, for_you(lists, **_narrowing(request, lists)))
    listed["personal"] = lists.is_personal
    return Response(serializers.RecommendationsSerializer(listed).data)


@never_cache
@extend_schema(parameters=[NarrowingSerializer], responses=serializers.ListSerializer)
@api_view()
def trending_products(request: Request) -> Response:
    """What more shoppers than usual have wanted lately, as of the last training."""
    lists = lists_for(request)
    ranking = trending(lists, **_narrowing(request, lists))
    return Response(serializers.ListSerializer(_listed(lists, ranking)).data)


@never_cache
@extend_schema(parameters=[WindowSerializer], responses=serializers.ListSerializer)
@api_view()
def products_to_buy_again(request: Request) -> Response:
    """What this shopper has bought and can buy now, the most due first."""
    lists = lists_for(request)
    ranking = buy_again(lists, **given(request, WindowSerializer))
    return Response(serializers.ListSerializer(_listed(lists, ranking)).data)


@never_cache
@extend_schema(parameters=[WindowSerializer], responses=serializers.ShopsSerializer)
@api_view()
def recommended_shops(request: Request) -> Response:
    """The shops that this shopper should like most, and why."""
    window = given(request, WindowSerializer)
    found = suggested_shops(lists_for(request), coverage_for(request))
    shown = found[window["offset"] : window["offset"] + window["limit"]]
    personal = any(each.why.is_personal for each in found)
    listed = {"results": shown, "count": len(found), "personal": personal}
    return Response(serializers.ShopsSerializer(listed).data)


@never_cache
@extend_schema(parameters=[WindowSerializer], responses=serializers.ListSerializer)
@api_view()
def similar(request: Request, product_id: int) -> Response:
    """Products like this one."""
    lists = lists_for(request)
    ranking = lists.similar_to(find_product(product_id), **given(request, WindowSerializer))
    return Response(serializers.ListSerializer(_listed(lists, ranking)).data)


@extend_schema(responses=serializers.CategoriesSerializer)
@api_view()
def categories(request: Request) -> Response:
    """Every category that holds a product."""
    branches = live_catalog.get().shelf.tree.branches.values()
    return Response(serializers.CategoriesSerializer({"results": branches}).data)


def _narrowing(request: Request, lists: Lists) -> dict[str, Any]:
    parameters = NarrowingSerializer(data=request.query_params, context={"tree": lists.shelf.tree})
    parameters.is_valid(raise_exception=True)
    return dict(parameters.validated_data)


def _listed(lists: Lists, ranking: Ranking) -> dict[str, Any]:
    results = cards(ranking, history=lists.history)
    return {"results": results, "count": ranking.total, "currency": store_currency().code}
