from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.access import admin_required
from dashboard.segments.reports import matching_products, product_audience, segment_rows
from recommend.audience.settings import FEWEST_SHOPPERS


@admin_required
@require_safe
def segments(request: HttpRequest) -> HttpResponse:
    query, rows = request.GET.get("q", "").replace("\0", " ").strip(), segment_rows()
    context = {
        "segments": rows,
        "shoppers": sum(row.shoppers for row in rows),
        "fewest": 2 * FEWEST_SHOPPERS,
        "typed": query,
        "matches": matching_products(query) if query else [],
    }
    return render(request, "dashboard/segments/segments.html", context)


@admin_required
@require_safe
def audience(request: HttpRequest, product_id: int) -> HttpResponse:
    context = {"product": product_audience(product_id)}
    return render(request, "dashboard/segments/audience.html", context)
