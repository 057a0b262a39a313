"""The same as the page Reviews, for an operator's programs."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in_user
from core.api import WindowSerializer, given, window
from dashboard.reviews.finding import SHOWN, find_reviews, with_evidence
from reviews.models import Review
from reviews.models.moderation import Decision
from reviews.writing import moderating
from reviews.writing.describing import DescribedReviewSerializer

MOST_AT_ONCE = 1000


class ReviewSearchSerializer(WindowSerializer):
    show = serializers.ChoiceField(list(SHOWN), default="held")
    q = serializers.CharField(allow_blank=True, default="")


class OpenReportSerializer(serializers.Serializer[Any]):
    by = serializers.CharField(source="user")
    is_from_shop = serializers.BooleanField(help_text="Its sender worked for the reviewed shop.")
    reason = serializers.CharField()
    note = serializers.CharField()
    time = serializers.DateTimeField()


class ReviewDecisionSerializer(serializers.Serializer[Any]):
    by = serializers.CharField(source="user", allow_null=True)
    action = serializers.CharField(help_text=", ".join(Decision.Action.values))
    note = serializers.CharField(help_text="The reason given, or the removed reply.")
    time = serializers.DateTimeField()


class ModeratedReviewSerializer(DescribedReviewSerializer):
    writer = serializers.CharField(source="user", allow_null=True)
    origin = serializers.CharField(source="source", help_text="The imported `source`.")
    held_for = serializers.CharField(source="doubt", help_text=", ".join(Review.Doubt.values))
    copy_of = serializers.IntegerField(source="copy_of_id", allow_null=True)
    reports = OpenReportSerializer(source="open_reports", many=True)
    decisions = ReviewDecisionSerializer(many=True)


class ModeratedReviewsSerializer(serializers.Serializer[Any]):
    results = ModeratedReviewSerializer(many=True)
    count = serializers.IntegerField()


class ModerationSerializer(serializers.Serializer[Any]):
    reviews = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        min_length=1,
        max_length=MOST_AT_ONCE,
    )
    decision = serializers.ChoiceField([each.value for each in moderating.OUTCOMES])
    reason = serializers.CharField(
        max_length=moderating.LONGEST_REASON,
        allow_blank=True,
        default="",
        help_text="A removed review's writer sees it.",
    )
    seen = serializers.DateTimeField(
        default=None, help_text="When you read them. One edited since then is not published."
    )


class DecidedSerializer(serializers.Serializer[Any]):
    decided = serializers.IntegerField()


@extend_schema(parameters=[ReviewSearchSerializer], responses=ModeratedReviewsSerializer)
@api_view()
@permission_classes([IsAdminUser])
def reviews(request: Request) -> Response:
    """Held, reported, removed or all reviews, the newest first."""
    asked = given(request, ReviewSearchSerializer)
    found = with_evidence(find_reviews(asked["show"], asked["q"])).order_by("-id")
    return Response(ModeratedReviewsSerializer(window(request, found)).data)


@extend_schema(request=ModerationSerializer, responses=DecidedSerializer)
@api_view(["POST"])
@permission_classes([IsAdminUser])
def decide(request: Request) -> Response:
    """Publish or remove reviews. Either closes their reports."""
    asked = given(request, ModerationSerializer)
    ids, action = asked.pop("reviews"), Decision.Action(asked.pop("decision"))
    return Response({"decided": moderating.decide(ids, action, signed_in_user(request), **asked)})


@extend_schema(responses={status.HTTP_204_NO_CONTENT: None})
@api_view(["DELETE"])
@permission_classes([IsAdminUser])
def reply(request: Request, review_id: int) -> Response:
    """Remove the shop's reply."""
    moderating.remove_reply(get_object_or_404(Review, id=review_id).id, signed_in_user(request))
    return Response(status=status.HTTP_204_NO_CONTENT)
