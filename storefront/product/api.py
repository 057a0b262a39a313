from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from activity.trail import read_trail
from core.api import MoneyField
from core.money import store_currency
from recommend.history import shopper_history
from recommend.steps import NO_HISTORY, History
from reviews.grades.serializers import GradeField
from shops.delivery.destination import LONGEST_POSTCODE, LONGEST_TOWN, destination_of
from shops.delivery.zones import COUNTRIES, Destination
from storefront.api.serializers import PictureField, SummarySerializer
from storefront.cards import picture_url
from storefront.product.best_offer import Reason, Stock
from storefront.product.delivery import Reach
from storefront.product.details import details
from storefront.product.offer_wording import reason
from storefront.product.offers import ShownOffer, best_price_ids, by_variant, compare


class DestinationSerializer(serializers.Serializer[Any]):
    country = serializers.CharField(
        required=False, help_text="A two-letter code. By default the shopper's, or the store's."
    )
    town = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_TOWN)
    postcode = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_POSTCODE)

    def validate_country(self, code: str) -> str:
        if code.upper() not in COUNTRIES:
            raise serializers.ValidationError("Give a two-letter country code, such as US or IQ.")
        return code.upper()


class WaySerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="rule.name")
    note = serializers.CharField(source="rule.note")
    charge = MoneyField()
    min_days = serializers.IntegerField(source="rule.min_days", help_text="Working days.")
    max_days = serializers.IntegerField(source="rule.max_days")


class DeliverySerializer(serializers.Serializer[Any]):
    reach = serializers.ChoiceField([each.value for each in Reach])
    cheapest = WaySerializer(allow_null=True)
    fastest = WaySerializer(allow_null=True, help_text="Null if the cheapest is as fast as any.")
    pickup = WaySerializer(allow_null=True)
    missing = serializers.ListField(
        child=serializers.CharField(), help_text="`town` or `postcode`, if it could change this."
    )


class OfferSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="shown.offer.id")
    shop = serializers.CharField(source="shown.offer.shop__slug")
    shop_name = serializers.CharField(source="shown.offer.shop__name")
    shop_rating = serializers.FloatField(source="shown.shop_rating", allow_null=True)
    shop_rating_count = serializers.IntegerField(source="shown.offer.shop__rating_count")
    shop_verified_rating = serializers.FloatField(
        source="shown.shop_verified_rating", allow_null=True, help_text="From verified buyers."
    )
    shop_verified_count = serializers.IntegerField(source="shown.offer.shop__verified_count")
    shop_grade = GradeField(source="shown.offer.shop__grade")
    sku = serializers.CharField(source="shown.offer.sku")
    title = serializers.CharField(source="shown.title", help_text="In the shop's own words.")
    options = serializers.DictField(source="shown.offer.options", child=serializers.CharField())
    variant = serializers.IntegerField(help_text="Equal, in this answer, for like options.")
    picture = PictureField(source="shown.picture", allow_null=True, help_text="The shop's own.")
    pictures = serializers.ListField(source="shown.pictures", child=PictureField())
    price = MoneyField(source="shown.offer.price")
    list_price = MoneyField(
        source="shown.was_price", allow_null=True, help_text="Only if it is above the price."
    )
    delivered_price = MoneyField(
        source="shown.delivered_price", allow_null=True, help_text="Null unless it is known."
    )
    delivery = DeliverySerializer(source="shown.quote")
    is_best_price = serializers.BooleanField(
        help_text="Before delivery, among several shops' offers of one variant and condition."
    )
    is_best_offer = serializers.BooleanField(help_text="True for at most one of each variant.")
    best_offer_code = serializers.ChoiceField([each.value for each in Reason], allow_null=True)
    best_offer_reason = serializers.CharField(allow_null=True, help_text="In words.")
    best_offer_is_personal = serializers.BooleanField(
        help_text="This shopper's ratings of shops chose it over an equal offer."
    )
    condition = serializers.CharField(source="shown.offer.condition")
    in_stock = serializers.BooleanField(
        source="shown.offer.in_stock", help_text="Also true on back order."
    )
    availability = serializers.ChoiceField([each.value for each in Stock], source="shown.stock")
    is_bulky = serializers.BooleanField(source="shown.offer.is_bulky")
    warranty = serializers.CharField(source="shown.warranty")
    return_days = serializers.IntegerField(source="shown.offer.shop__return_days", allow_null=True)


class ProductSerializer(SummarySerializer):
    currency = serializers.CharField()
    description = serializers.CharField()
    attributes = serializers.DictField(child=serializers.CharField())
    pictures = serializers.ListField(child=PictureField())
    destination = DestinationSerializer()
    offers = OfferSerializer(many=True)


@extend_schema(parameters=[DestinationSerializer], responses=ProductSerializer)
@api_view()
def product(request: Request, product_id: int) -> Response:
    """A product with every shop's offer: those in stock first, and the cheapest of them."""
    place = asked_destination(request)
    shown = details(product_id, place)
    wording, offers = shown.wording, [each.offer for each in shown.offers]
    values = {
        **vars(shown.product),
        "url": shown.url,
        "picture": picture_url(wording.pictures[0], "large") if wording.pictures else None,
        "pictures": wording.pictures,
        "description": wording.description,
        "attributes": {**({"Model": wording.model} if wording.model else {}), **wording.attributes},
        # From the offers, since the cards of a large shop follow its suspension a little later.
        "price": offers[0].price if offers else None,
        "in_stock": any(offer.in_stock for offer in offers),
        "shop_count": len({offer.shop for offer in offers}),
        "rating": shown.product.rating,
        "currency": store_currency().code,
        "destination": place,
        "offers": _judged(shown.offers, cache(lambda: _raters_history(request))),
    }
    return Response(ProductSerializer(values).data)


def asked_destination(request: Request) -> Destination:
    """A country begins a new address; a town or a postcode alone completes the shopper's."""
    asked = DestinationSerializer(data=request.query_params)
    asked.is_valid(raise_exception=True)
    if "country" in asked.validated_data:
        return Destination(**asked.validated_data)
    return replace(destination_of(request), **asked.validated_data)


def _raters_history(request: Request) -> History:
    """Only members rate shops, so a guest's is not read."""
    return shopper_history(request.user.pk, read_trail(request)) if request.user.pk else NO_HISTORY


def _judged(offers: list[ShownOffer], history: Callable[[], History]) -> list[dict[str, Any]]:
    judged = {}
    for variant, alike in enumerate(by_variant(offers).values(), 1):
        comparison, best_prices = compare(alike, history), best_price_ids(alike)
        for each in alike:
            verdict = comparison.verdict if each is comparison.offers[0] else None
            judged[each.offer.id] = {
                "shown": each,
                "variant": variant,
                "is_best_price": each.offer.id in best_prices,
                "is_best_offer": bool(verdict),
                "best_offer_code": verdict and verdict.reason,
                "best_offer_is_personal": bool(verdict and verdict.is_personal),
                "best_offer_reason": verdict and reason(comparison),
            }
    return [judged[each.offer.id] for each in offers]
