from typing import Any, cast

from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from catalog.categories import Branch
from core.api import MoneyField, WindowSerializer
from core.money import store_currency
from recommend.reasons import Why
from recommend.shops import ShopWhy
from reviews.grades.serializers import GradeField
from storefront.cards import Card, picture_url


@extend_schema_field({"type": "string", "format": "uri-reference"})
class PictureField(serializers.Field[str, str, Any, Any]):
    def to_representation(self, value: str) -> str | None:
        return picture_url(value, "large")


class PartsSerializer(serializers.Serializer[Any]):
    relevance = serializers.FloatField(help_text="To the query, the product or the shopper.")
    price = serializers.FloatField()
    sentiment = serializers.FloatField()


class SummarySerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    title = serializers.CharField()
    brand = serializers.CharField()
    price = MoneyField(allow_null=True, help_text="The lowest, of those in stock if any is.")
    shop_count = serializers.IntegerField()
    in_stock = serializers.BooleanField()
    rating = serializers.FloatField(allow_null=True)
    rating_count = serializers.IntegerField()
    url = serializers.CharField()
    picture = serializers.CharField(allow_null=True)


class ExplanationSerializer(serializers.Serializer[Any]):
    code = serializers.ChoiceField([why.value for why in Why])
    text = serializers.CharField(help_text="Plain text, in the language of the request.")
    product_id = serializers.IntegerField(allow_null=True, help_text="The one that it refers to.")


class CardSerializer(SummarySerializer):
    shop_name = serializers.CharField(help_text="The shop that asks this price.")
    score = serializers.FloatField(help_text="The weighted sum of the parts.")
    parts = PartsSerializer()
    reason = ExplanationSerializer(allow_null=True, help_text="Why it is suggested, if it is.")

    def to_representation(self, card: Card) -> dict[str, Any]:
        """A card's values are plain already, and a field for each would take ten times as long."""
        plain = {name: getattr(card, name) for name in self._declared_fields}
        if why := card.reason:
            plain["reason"] = {"code": why.code, "text": why.text, "product_id": why.product_id}
        return plain | {"price": store_currency().plain(card.price), "parts": card.parts._asdict()}


class ListSerializer(serializers.Serializer[Any]):
    results = CardSerializer(many=True)
    count = serializers.IntegerField(help_text="How many products were ranked.")
    currency = serializers.CharField()


class RecommendationsSerializer(ListSerializer):
    personal = serializers.BooleanField()


class NarrowingSerializer(WindowSerializer):
    category = serializers.IntegerField(
        required=False, help_text="Only the products in this category and those below it."
    )

    def validate_category(self, category_id: int) -> Branch:
        if branch := self.context["tree"].find(category_id):
            return cast(Branch, branch)
        raise serializers.ValidationError(gettext("Nothing is for sale in that category."))


class ShopReasonSerializer(serializers.Serializer[Any]):
    code = serializers.ChoiceField([each.value for each in ShopWhy], source="why")
    text = serializers.CharField(help_text="In the reader's language.")
    shop = serializers.CharField(
        source="named.slug", allow_null=True, help_text="The shop that the text names."
    )


class ShopSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField(source="shop.slug")
    name = serializers.CharField(source="shop.name")
    rating = serializers.FloatField(source="shop.rating", allow_null=True)
    rating_count = serializers.IntegerField(source="shop.rating_count")
    grade = GradeField(source="shop.grade")
    reason = ShopReasonSerializer(source="*")


class ShopsSerializer(serializers.Serializer[Any]):
    results = ShopSerializer(many=True)
    count = serializers.IntegerField()
    personal = serializers.BooleanField(help_text="Whether any reason is this shopper's own.")


class CategorySerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    parent_id = serializers.IntegerField(source="parent.id", allow_null=True, default=None)
    products = serializers.IntegerField()


class CategoriesSerializer(serializers.Serializer[Any]):
    results = CategorySerializer(many=True)
