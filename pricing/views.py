"""The seller's price suggestions."""

from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from core.tables.writing import table_download
from pricing.exporting import prices_table
from pricing.suggestions import review_order, suggest_prices
from shops.access import owner_required
from shops.models import Shop


@owner_required
def prices(request: HttpRequest, shop: Shop) -> HttpResponse:
    suggestions = sorted(suggest_prices(shop), key=review_order)
    page = Paginator(suggestions, 50).get_page(request.GET.get("page"))
    changes = sum(each.is_change for each in suggestions)
    return render(request, "seller/prices.html", {"shop": shop, "page": page, "changes": changes})


@owner_required
def export(request: HttpRequest, shop: Shop) -> FileResponse:
    return table_download(f"{shop.slug}-prices.csv", prices_table(shop))
