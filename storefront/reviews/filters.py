"""Narrowing and ordering a list of reviews, for the pages and the API alike."""

from collections.abc import Mapping
from enum import Enum
from typing import Any

from django.db.models import F, QuerySet
from rest_framework import serializers

from reviews.aspects.kinds import Aspect
from reviews.aspects.summarising import WHOLE_STARS, newest_first
from reviews.models import Review

_ORDERS = {
    "newest": newest_first(),
    "helpful": (F("helpful").desc(), F("is_verified").desc(), *newest_first()),
}


def code(member: Enum) -> str:
    return member.name.lower()


ASPECTS = {code(each): each for each in Aspect}
SENTIMENTS = {code(each): each for each in Review.Sentiment}


class ReviewFilterSerializer(serializers.Serializer[Any]):
    stars = serializers.IntegerField(
        min_value=1, max_value=5, required=False, help_text="Halves are rounded up."
    )
    aspect = serializers.ChoiceField(list(ASPECTS), required=False)
    sentiment = serializers.ChoiceField(
        list(SENTIMENTS),
        required=False,
        help_text="With `aspect`, of what is said about it. Otherwise of the whole review.",
    )
    verified = serializers.BooleanField(default=False, help_text="Only verified purchases.")
    order = serializers.ChoiceField(list(_ORDERS), default="newest")


def understood(query: Mapping[str, Any]) -> dict[str, Any]:
    """A page passes over what it cannot read in its address, where the API refuses."""
    given = {name: query[name] for name in query}
    if not (filters := ReviewFilterSerializer(data=given)).is_valid():
        filters = ReviewFilterSerializer(data={k: given[k] for k in given.keys() - filters.errors})
        filters.is_valid(raise_exception=True)
    return dict(filters.validated_data)


def narrowed(reviews: QuerySet[Review], asked: Mapping[str, Any]) -> QuerySet[Review]:
    wanted: dict[str, Any] = {"is_verified": True} if asked["verified"] else {}
    if "stars" in asked:
        reviews = reviews.alias(stars=WHOLE_STARS)
        wanted["stars"] = asked["stars"]
    if "aspect" in asked:
        wanted["mentions__aspect"] = ASPECTS[asked["aspect"]]
    if "sentiment" in asked:
        field = "mentions__sentiment" if "aspect" in asked else "sentiment"
        wanted[field] = SENTIMENTS[asked["sentiment"]]
    return reviews.filter(**wanted).order_by(*_ORDERS[asked["order"]])
