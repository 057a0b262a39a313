"""What goes with a product or a cart, from the same functions as the pages."""

from typing import Any

from django.views.decorators.cache import never_cache
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import WindowSerializer, given
from core.money import store_currency
from orders.cart.storage import read_cart
from orders.checkout.quoting import quote
from recommend import companions
from recommend.hybrid import Ranking
from storefront.api.serializers import CardSerializer, ListSerializer
from storefront.cards import cards
from storefront.companions.for_cart import Saving, Suggestion, ranking_for, suggestions
from storefront.product.api import DestinationSerializer, asked_destination
from storefront.product.details import find_product
from storefront.shopper import lists_for


class CartSuggestionSerializer(CardSerializer):
    """Its price and its shop are those of the offer."""

    shop = serializers.CharField(help_text="The slug of the offer's shop.")
    offer = serializers.IntegerField(
        allow_null=True, help_text="The one to add. Null if the shopper must choose a variant."
    )
    delivery_saving = serializers.ChoiceField(
        [each.value for each in Saving],
        allow_null=True,
        help_text="What adding one does to the delivery that is chosen for its shop.",
    )


class CartSuggestionsSerializer(ListSerializer):
    results = CartSuggestionSerializer(many=True)


@never_cache
@extend_schema(parameters=[WindowSerializer], responses=ListSerializer)
@api_view()
def bought_together(request: Request, product_id: int) -> Response:
    """What several shoppers had in one order with this product. It is often empty."""
    id_, window = find_product(product_id).id, given(request, WindowSerializer)
    return _beside(id_, companions.bought_with(lists_for(request), id_, **window))


@never_cache
@extend_schema(parameters=[WindowSerializer], responses=ListSerializer)
@api_view()
def also_liked(request: Request, product_id: int) -> Response:
    """What several shoppers who bought or praised this product also bought or praised."""
    id_, window = find_product(product_id).id, given(request, WindowSerializer)
    return _beside(id_, companions.also_liked(lists_for(request), id_, **window))


@never_cache
@extend_schema(
    parameters=[WindowSerializer, DestinationSerializer], responses=CartSuggestionsSerializer
)
@api_view()
def cart_suggestions(request: Request) -> Response:
    """What goes with the cart, above all from its shops. An empty cart has none."""
    window, place = given(request, WindowSerializer), asked_destination(request)
    held, lists = read_cart(request), lists_for(request)
    now = quote(held.units, place, held.deliveries)
    ranking = ranking_for(lists, now, list(held.items), **window)
    found = suggestions(cards(ranking, history=lists.history), now, place)
    listed = {"count": ranking.total, "currency": store_currency().code}
    return Response({"results": list(map(_described, found)), **listed})


def _beside(product_id: int, ranking: Ranking) -> Response:
    listed = {"count": ranking.total, "currency": store_currency().code}
    results = cards(ranking, page_product_id=product_id)
    return Response(ListSerializer({"results": results, **listed}).data)


def _described(suggestion: Suggestion) -> dict[str, Any]:
    card, offer, has_variants = suggestion.pick
    return CardSerializer().to_representation(card) | {
        "shop": offer.shop__slug,
        "offer": None if has_variants else offer.id,
        "delivery_saving": suggestion.saving,
    }
