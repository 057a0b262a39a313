"""The pages that lead into the store: departments, the shop directory, and how it ranks."""

from typing import Any, TypeVar

from django.core.paginator import InvalidPage, Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from activity.queries import DAYS_KEPT
from activity.trail import DAYS_IN_BROWSER
from recommend.hybrid import WEIGHTS
from recommend.lists import POPULARITY_SHARE, TASTE_SHARE
from recommend.rules.arranging import RULES, RUN
from recommend.weights.live import suggestion_weights
from search.live import live_catalog
from storefront.departments import Outline
from storefront.front.directory import (
    PRIOR_RATINGS,
    PRIOR_STARS,
    ShopCard,
    selling_shops,
)
from storefront.front.suggested_shops import shop_row
from storefront.shopper import coverage_for, lists_for

T = TypeVar("T")

_PAGE_SIZE = 24
_LONGEST_NAME = 80


@require_safe
def departments(request: HttpRequest) -> HttpResponse:
    page = _page(request, Paginator(live_catalog.get().shelf.tree.departments, _PAGE_SIZE))
    context = {"outlines": [Outline.of(branch) for branch in page], **_paging(page)}
    return render(request, "storefront/front/departments.html", context)


@require_safe
@cache_control(private=True, no_cache=True)
def shops(request: HttpRequest) -> HttpResponse:
    name = request.GET.get("name", "").replace("\0", " ").strip()[:_LONGEST_NAME]
    by_name = request.GET.get("sort") == "name"
    page = _page(request, Paginator(selling_shops(name, by_name=by_name), _PAGE_SIZE))
    context = {"shops": [ShopCard.of(shop) for shop in page], "name": name, "by_name": by_name}
    if page.number == 1 and not name and not by_name:
        suggested, is_personal = shop_row(lists_for(request), coverage_for(request))
        context["suggested"] = suggested if is_personal else []
    return render(request, "storefront/front/shops.html", context | _paging(page))


@require_safe
def ranking(request: HttpRequest) -> HttpResponse:
    context = {
        "weights": WEIGHTS,
        "price_and_reviews": WEIGHTS.price + WEIGHTS.sentiment,
        "popularity_share": POPULARITY_SHARE,
        "taste": TASTE_SHARE,
        "learned": suggestion_weights(),
        "most_of_a_shop": RULES.most_of_a_shop,
        "run": RUN,
        "cookie_days": DAYS_IN_BROWSER,
        "query_days": DAYS_KEPT,
        "prior_ratings": PRIOR_RATINGS,
        "prior_stars": PRIOR_STARS,
    }
    return render(request, "storefront/front/ranking.html", context)


def _page(request: HttpRequest, paginator: "Paginator[T]") -> "Page[T]":
    try:
        return paginator.page(request.GET.get("page") or 1)
    except InvalidPage:
        raise Http404 from None


def _paging(page: "Page[Any]") -> dict[str, Any]:
    return {"number": page.number, "pages": page.paginator.num_pages, "total": page.paginator.count}
