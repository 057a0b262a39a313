"""The inbox's filters, which the page and the API name alike."""

from enum import Enum
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from reviews.aspects.kinds import Aspect
from reviews.inbox.finding import Kind, Show
from reviews.models import Review


@extend_schema_field(str)
class NameField(serializers.ChoiceField):
    """A member of an enumeration, by its name in small letters."""

    def __init__(self, kind: type[Enum], **options: Any) -> None:
        self._kind = kind
        names = [each.name.lower() for each in kind]
        super().__init__(names, **{"help_text": f"One of: {', '.join(names)}.", **options})

    def to_internal_value(self, data: Any) -> Any:
        return self._kind[super().to_internal_value(data).upper()]

    def to_representation(self, value: Any) -> str:
        return self._kind(value).name.lower()


def listing_field() -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1, max_value=2**62, required=False, help_text="The id of one of the shop's."
    )


class FiltersSerializer(serializers.Serializer[Any]):
    show = NameField(Show, required=False, help_text="waiting (the default), answered or all.")
    kind = NameField(Kind, required=False)
    sentiment = NameField(Review.Sentiment, required=False)
    aspect = NameField(Aspect, required=False)
    listing = listing_field()
