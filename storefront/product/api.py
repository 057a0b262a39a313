from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from core.money import store_currency
from storefront.api.serializers import MoneyField, PictureField, SummarySerializer
from storefront.product import details


class OfferSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="offer.id")
    shop = serializers.CharField(source="offer.shop.slug")
    shop_name = serializers.CharField(source="offer.shop.name")
    shop_rating = serializers.FloatField(source="offer.shop.rating", allow_null=True)
    sku = serializers.CharField(source="offer.sku")
    title = serializers.CharField(help_text="In the shop's own words.")
    options = serializers.DictField(source="offer.options", child=serializers.CharField())
    picture = PictureField(allow_null=True, help_text="The shop's own.")
    pictures = serializers.ListField(child=PictureField())
    price = MoneyField(source="offer.price")
    is_best_price = serializers.BooleanField(
        help_text="Among several shops' offers with like options, in the same condition."
    )
    condition = serializers.CharField(source="offer.condition")
    in_stock = serializers.BooleanField(source="offer.in_stock")
    warranty = serializers.CharField(source="offer.warranty_text")


class ProductSerializer(SummarySerializer):
    currency = serializers.CharField()
    description = serializers.CharField()
    attributes = serializers.DictField(child=serializers.CharField())
    pictures = serializers.ListField(child=PictureField())
    offers = OfferSerializer(many=True)


@extend_schema(responses=ProductSerializer)
@api_view()
def product(request: Request, product_id: int) -> Response:
    """A product with every shop's offer, the best first."""
    found = details.find_product(product_id)
    shown = details.details(found)
    offers = [each.offer for each in shown.offers]
    values = {
        **vars(found),
        **vars(shown),
        # From the offers, since the cards of a large shop follow its suspension a little later.
        "price": offers[0].price if offers else None,
        "in_stock": any(offer.in_stock for offer in offers),
        "shop_count": len({offer.shop_id for offer in offers}),
        "rating": found.rating,
        "currency": store_currency().code,
    }
    return Response(ProductSerializer(values).data)
