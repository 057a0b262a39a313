"""A member's own reviews, marks and reports, by personal token or session."""

from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import PermissionDenied, Throttled
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in_user
from core.api import WindowSerializer, given, window
from reviews.models import Review
from reviews.models.moderation import Report
from reviews.writing.authoring import (
    LONGEST_TEXT,
    LONGEST_TITLE,
    Opinion,
    delete_review,
    own_review,
    write_review,
)
from reviews.writing.describing import DescribedReviewSerializer
from reviews.writing.limits import TooOftenError
from reviews.writing.reactions import LONGEST_NOTE, mark_helpful, report_review
from reviews.writing.staff import NotAllowedError
from storefront.reviewing.subjects import find_subject, public_review, reviews_by

_DONE = {status.HTTP_204_NO_CONTENT: None}


class OpinionSerializer(serializers.Serializer[Any]):
    rating = serializers.IntegerField(min_value=1, max_value=5)
    title = serializers.CharField(max_length=LONGEST_TITLE, allow_blank=True, default="")
    text = serializers.CharField(max_length=LONGEST_TEXT, allow_blank=True, default="")


class OwnReviewsSerializer(serializers.Serializer[Any]):
    results = DescribedReviewSerializer(many=True)
    count = serializers.IntegerField()


class HelpfulSerializer(serializers.Serializer[Any]):
    helpful = serializers.IntegerField(help_text="How many have marked it.")


class ReviewReportSerializer(serializers.Serializer[Any]):
    reason = serializers.ChoiceField(Report.Reason.choices)
    note = serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True, default="")


@method_decorator(never_cache, "dispatch")
class _MemberView(APIView):
    permission_classes = [IsAuthenticated]

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, TooOftenError):
            exc = Throttled(detail=str(exc))
        elif isinstance(exc, NotAllowedError):
            exc = PermissionDenied(str(exc))
        return super().handle_exception(exc)


class OwnReviewView(_MemberView):
    @extend_schema(responses=DescribedReviewSerializer)
    def get(self, request: Request, **about: Any) -> Response:
        """Your review of this product or shop."""
        return _shown(request, self._review(request, **about))

    @extend_schema(
        request=OpinionSerializer, responses=dict.fromkeys((200, 201), DescribedReviewSerializer)
    )
    def put(self, request: Request, **about: Any) -> Response:
        """Write your review, or replace its stars and words."""
        opinion = Opinion(**given(request, OpinionSerializer))
        review, is_new = write_review(signed_in_user(request), find_subject(**about), opinion)
        return _shown(request, review, status.HTTP_201_CREATED if is_new else status.HTTP_200_OK)

    @extend_schema(responses=_DONE)
    def delete(self, request: Request, **about: Any) -> Response:
        """Delete your review."""
        delete_review(signed_in_user(request), self._review(request, **about).id)
        return Response(status=status.HTTP_204_NO_CONTENT)

    def _review(self, request: Request, **about: Any) -> Review:
        if review := own_review(signed_in_user(request), find_subject(**about)):
            return review
        raise Http404


class OwnReviewsView(_MemberView):
    @extend_schema(parameters=[WindowSerializer], responses=OwnReviewsSerializer)
    def get(self, request: Request) -> Response:
        """Your reviews, the newest first, each with its status."""
        reviews = reviews_by(signed_in_user(request))
        return Response(OwnReviewsSerializer(window(request, reviews)).data)


class DeleteView(_MemberView):
    @extend_schema(responses=_DONE)
    def delete(self, request: Request, review_id: int) -> Response:
        """Delete a review of yours, even if its product or shop is no longer public."""
        user = signed_in_user(request)
        delete_review(user, get_object_or_404(reviews_by(user), id=review_id).id)
        return Response(status=status.HTTP_204_NO_CONTENT)


class HelpfulView(_MemberView):
    @extend_schema(request=None, responses=HelpfulSerializer)
    def put(self, request: Request, review_id: int) -> Response:
        """Mark someone else's review as helpful."""
        return self._mark(request, review_id, is_helpful=True)

    @extend_schema(responses={200: HelpfulSerializer})
    def delete(self, request: Request, review_id: int) -> Response:
        """Take back your mark."""
        return self._mark(request, review_id, is_helpful=False)

    def _mark(self, request: Request, review_id: int, *, is_helpful: bool) -> Response:
        review = public_review(review_id)
        mark_helpful(signed_in_user(request), review, is_helpful=is_helpful)
        return Response({"helpful": review.helpful})


class ReportView(_MemberView):
    @extend_schema(request=ReviewReportSerializer, responses=_DONE)
    def post(self, request: Request, review_id: int) -> Response:
        """Ask the operator to look at a review. It stays public meanwhile."""
        asked = given(request, ReviewReportSerializer)
        report_review(signed_in_user(request), public_review(review_id), **asked)
        return Response(status=status.HTTP_204_NO_CONTENT)


def _shown(request: Request, review: Review, code: int = status.HTTP_200_OK) -> Response:
    described = get_object_or_404(reviews_by(signed_in_user(request)), id=review.id)
    return Response(DescribedReviewSerializer(described).data, code)
