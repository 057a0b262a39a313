"""A grade for shoppers, and for the shop's own team."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from reviews.grades import scale
from reviews.grades.features import PRIOR_BUYERS
from reviews.grades.reports import Report, report_of
from reviews.grades.serializers import GradeReportSerializer, PublicGradeSerializer
from shops.access import member_or_operator_required
from shops.models import Shop
from shops.tokens import TokenView


def _public_report(slug: str) -> Report:
    return report_of(get_object_or_404(Shop, slug=slug, status=Shop.Status.APPROVED))


def _page(request: HttpRequest, template: str, report: Report) -> HttpResponse:
    context = {"shop": report.shop, "report": report, "scale": scale, "prior": PRIOR_BUYERS}
    return render(request, template, context)


@require_safe
def public_grade(request: HttpRequest, slug: str) -> HttpResponse:
    return _page(request, "grades/public.html", _public_report(slug))


@member_or_operator_required
@require_safe
def seller_grade(request: HttpRequest, shop: Shop) -> HttpResponse:
    return _page(request, "grades/seller.html", report_of(shop))


@extend_schema(responses=PublicGradeSerializer)
@api_view()
def shop_grade(request: Request, slug: str) -> Response:
    """A shop's public grade: what its next buyers can expect."""
    return Response(PublicGradeSerializer(_public_report(slug)).data)


class GradeView(TokenView):
    @extend_schema(responses=GradeReportSerializer)
    def get(self, request: Request) -> Response:
        """The shop's grade and score, and its own figures beside the store's typical ones."""
        return Response(GradeReportSerializer(report_of(self.token.shop)).data)
