"""The same as the page Ranking, for an operator's programs."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api import given
from recommend.weights.bounds import Bounds, Span
from recommend.weights.live import current_bounds, current_choice, set_bounds


class WeightSpanSerializer(serializers.Serializer[Any]):
    least = serializers.IntegerField(min_value=0, max_value=100, help_text="In percent.")
    most = serializers.IntegerField(min_value=0, max_value=100, help_text="In percent.")


class WeightBoundsSerializer(serializers.Serializer[Any]):
    relevance = WeightSpanSerializer()
    price = WeightSpanSerializer()
    sentiment = WeightSpanSerializer()


class WeightsSerializer(serializers.Serializer[Any]):
    relevance = serializers.FloatField()
    price = serializers.FloatField()
    sentiment = serializers.FloatField()


class WeightChoiceSerializer(serializers.Serializer[Any]):
    bounds = WeightBoundsSerializer()
    weights = WeightsSerializer(help_text="In force for suggestions. They add up to 1.")
    start = WeightsSerializer(help_text="The allowed weights nearest to the usual ones.")
    is_learned = serializers.BooleanField(help_text="The cases moved `weights` from `start`.")
    cases = serializers.IntegerField(help_text="Shoppers' held-out choices that were tried.")
    score = serializers.FloatField(help_text="NDCG@10 of `weights` on those cases.")
    start_score = serializers.FloatField(help_text="The same of `start`.")
    plain_score = serializers.FloatField(help_text="The same of relevance alone.")


class RankingView(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(responses=WeightChoiceSerializer)
    def get(self, request: Request) -> Response:
        """The weights of suggestions, their bounds, and what they were learned from."""
        return _state()

    @extend_schema(request=WeightBoundsSerializer, responses=WeightChoiceSerializer)
    def put(self, request: Request) -> Response:
        """Set the bounds. The best weights within them apply at once, with no training."""
        asked = given(request, WeightBoundsSerializer)
        set_bounds(Bounds(**{name: Span(**ends) for name, ends in asked.items()}))
        return _state()


def _state() -> Response:
    choice = current_choice()
    state = vars(choice) | {"is_learned": choice.is_learned, "bounds": current_bounds()}
    return Response(WeightChoiceSerializer(state).data)
