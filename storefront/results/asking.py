"""What an address asks of a list of products. The pages and the API take the same parameters."""

from collections import defaultdict
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from catalog.categories import Tree
from core.money import store_currency
from recommend.sorting import Order
from search.filters import Filters
from search.query import MAX_QUERY_CHARACTERS
from search.specs.glossary import BRAND_NAME

_MOST_CHOICES = 40


def _several(label: Any, help_text: str, pattern: str = "") -> serializers.ListField:
    return serializers.ListField(
        child=serializers.RegexField(pattern, max_length=200, allow_blank=True),
        max_length=_MOST_CHOICES,
        required=False,
        label=label,
        help_text=help_text,
    )


def _price(label: Any) -> serializers.DecimalField:
    return serializers.DecimalField(
        max_digits=16, decimal_places=4, min_value=Decimal(0), required=False, label=label
    )


class AskingSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(
        max_length=MAX_QUERY_CHARACTERS, allow_blank=True, default="", label=_("Search")
    )
    exact = serializers.BooleanField(default=False, help_text="Do not correct the spelling.")
    sort = serializers.ChoiceField(Order.choices, default=Order.BEST, label=_("Sort by"))
    category = serializers.IntegerField(required=False, label=_("Category"))
    brand = _several(_("Brand"), "Any of these.")
    shop = _several(_("Shop"), "Any of these slugs. Prices and stock are then these shops' own.")
    spec = _several(_("Specifications"), "Each as name:value, such as RAM:16 GB.", "^[^:]+:.")
    min_price = _price(_("Lowest price"))
    max_price = _price(_("Highest price"))
    rating = serializers.IntegerField(
        min_value=1, max_value=5, required=False, label=_("Rating"), help_text="The fewest stars."
    )
    in_stock = serializers.BooleanField(default=False, label=_("In stock"))

    def get_fields(self) -> dict[str, Any]:
        """Making a field costs more than checking it, so those that were not sent are left out."""
        sent = getattr(self, "initial_data", self._declared_fields)
        return {
            name: deepcopy(each)
            for name, each in self._declared_fields.items()
            if name in sent or name not in AskingSerializer._declared_fields
        }

    def validate_category(self, category_id: int) -> Any:
        tree: Tree = self.context["tree"]
        if branch := tree.find(category_id):
            return branch
        raise serializers.ValidationError(_("Nothing is for sale in that category."))


@dataclass(frozen=True)
class Asked:
    query: str = ""
    exact: bool = False
    order: str = Order.BEST
    filters: Filters = field(default_factory=Filters)

    @classmethod
    def of(cls, valid: Mapping[str, Any]) -> "Asked":
        specs = defaultdict(list)
        for each in filter(None, valid.get("spec", ())):
            name, _, value = each.partition(":")
            specs[name].append(value)
        if brands := list(filter(None, valid.get("brand", ()))):
            specs[BRAND_NAME] += brands
        low, high = (
            None if valid.get(name) is None else store_currency().to_minor(valid[name])
            for name in ("min_price", "max_price")
        )
        if low is not None and high is not None and low > high:
            low, high = high, low
        filters = Filters(
            category=valid.get("category"),
            shops=tuple(filter(None, valid.get("shop", ()))),
            min_price=low,
            max_price=high,
            rating=valid.get("rating"),
            in_stock=valid.get("in_stock", False),
            specs=dict(specs),
        )
        return cls(
            valid.get("q", ""), valid.get("exact", False), valid.get("sort", Order.BEST), filters
        )

    @property
    def is_refined(self) -> bool:
        return self.filters != Filters()

    @property
    def is_new_search(self) -> bool:
        """And not one that is being narrowed or sorted, which the query log has had already."""
        return not (self.is_refined or self.exact) and self.order == Order.BEST
