"""Search and browsing in the API: the same lists as the pages, from the same functions."""

from typing import Any

from django.views.decorators.cache import cache_control
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from activity.browsing import record_results
from activity.queries import record_query
from catalog.categories import Branch
from core.api import MoneyField, WindowSerializer
from core.money import store_currency
from recommend.lists import Lists
from search.facets import Facets, Value
from storefront.api.serializers import ListSerializer
from storefront.cards import cards
from storefront.results.asking import Asked, AskingSerializer
from storefront.results.listing import Listing
from storefront.results.wording import understood
from storefront.shopper import find_category, lists_for, lists_for_search


class ParametersSerializer(AskingSerializer, WindowSerializer):
    facets = serializers.BooleanField(default=False, help_text="Count the facets too.")


class WishSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    value = serializers.CharField()
    typed = serializers.CharField()
    dropped = serializers.BooleanField(source="is_dropped", help_text="The results do not meet it.")
    query_without = serializers.CharField()


class ValueSerializer(serializers.Serializer[Any]):
    value = serializers.CharField(help_text="What the filter takes.")
    name = serializers.CharField()
    count = serializers.IntegerField()


class AttributeSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    values = ValueSerializer(many=True)


class PriceBandSerializer(serializers.Serializer[Any]):
    min_price = MoneyField(allow_null=True)
    max_price = MoneyField(allow_null=True)
    count = serializers.IntegerField()


class FacetsSerializer(serializers.Serializer[Any]):
    """Describes what `_facets` writes."""

    category = ValueSerializer(many=True)
    brand = ValueSerializer(many=True)
    shop = ValueSerializer(many=True)
    rating = ValueSerializer(many=True)
    price = PriceBandSerializer(many=True)
    in_stock = serializers.IntegerField()
    spec = AttributeSerializer(many=True)


class ResultsSerializer(ListSerializer):
    corrections = serializers.DictField(child=serializers.CharField())
    unknown = serializers.ListField(child=serializers.CharField(), help_text="Words left out.")
    is_partial = serializers.BooleanField(help_text="No product matches all the words.")
    wishes = WishSerializer(many=True)
    facets = FacetsSerializer(required=False)


@cache_control(private=True)
@extend_schema(parameters=[ParametersSerializer], responses=ResultsSerializer)
@api_view()
def search(request: Request) -> Response:
    """Search all shops."""
    return _answer(request, lists_for_search(request))


@cache_control(private=True)
@extend_schema(parameters=[ParametersSerializer], responses=ResultsSerializer)
@api_view()
def category_products(request: Request, category_id: int) -> Response:
    """The products in a category and those below it."""
    lists = lists_for(request)
    return _answer(request, lists, find_category(lists, category_id))


def _answer(request: Request, lists: Lists, category: Branch | None = None) -> Response:
    form = ParametersSerializer(data=request.query_params, context={"tree": lists.shelf.tree})
    form.is_valid(raise_exception=True)
    valid = form.validated_data
    listing = Listing(lists, Asked.of(valid), category=category)
    ranking = listing.ranking(limit=valid["limit"], offset=valid["offset"])
    if listing.asked.is_new_search and not (category or valid["offset"]):
        record_query(request, listing.asked.query, results=ranking.total)
        record_results(request, [entry.product_id for entry in ranking.entries])
    found = {
        "results": listing.priced(cards(ranking)),
        "count": ranking.total,
        "currency": store_currency().code,
        "corrections": listing.answer.corrections,
        "unknown": [*listing.answer.unknown, *listing.answer.dropped_words.split()],
        "is_partial": listing.answer.is_partial,
        "wishes": understood(listing),
    }
    written = dict(ResultsSerializer(found).data)
    return Response({**written, "facets": _facets(listing.facets)} if valid["facets"] else written)


def _facets(facets: Facets) -> dict[str, Any]:
    """Plain values, as a serializer would take longer to write them than search takes to count."""
    plain = store_currency().plain
    return {
        "category": [_counted(each.id, each.name, count) for each, count in facets.categories()],
        "brand": _values(facets.brands()),
        "shop": _values(facets.shops()),
        "rating": [_counted(least, f"{least}+", count) for least, count in facets.ratings()],
        "price": [
            {
                "min_price": band.low and plain(band.low),
                "max_price": band.high and plain(band.high),
                "count": band.count,
            }
            for band in facets.prices()
        ],
        "in_stock": facets.in_stock(),
        "spec": [
            {"name": each.name, "values": _values(each.values, f"{each.name}:")}
            for each in facets.attributes()
        ],
    }


def _values(values: list[Value], prefix: str = "") -> list[dict[str, Any]]:
    return [_counted(prefix + each.value, each.label, each.count) for each in values]


def _counted(value: object, name: str, count: int) -> dict[str, Any]:
    return {"value": str(value), "name": name, "count": count}
