"""The pages that lead into the store: home, departments, the shop directory, and how it ranks."""

from typing import Any, TypeVar

from django.core.paginator import InvalidPage, Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from activity.browsing import RECENT_VIEWS, read_trail
from activity.queries import DAYS_KEPT
from recommend.hybrid import WEIGHTS
from recommend.lists import POPULARITY_SHARE, TASTE_SHARE
from recommend.shops import by_expected_rating
from search.live import live_catalog
from storefront.cards import card_lists, unranked
from storefront.departments import Outline, department_tiles
from storefront.front.directory import (
    PRIOR_RATINGS,
    PRIOR_STARS,
    ShopCard,
    best_rated_shops,
    selling_shops,
)
from storefront.shopper import lists_for

T = TypeVar("T")

_PAGE_SIZE = 24
_HOME_SHOPS = 4
_HOME_VIEWED = 6
_LONGEST_NAME = 80


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    lists = lists_for(request)
    liked = best_rated_shops.get()
    if has_rated_shops := len(lists.history.shop_ratings.ids) > 0:
        liked = by_expected_rating(lists.history, liked)
    trail = unranked(read_trail(request).product_ids[:_HOME_VIEWED])
    for_you, viewed = card_lists(lists.for_you(limit=_PAGE_SIZE), trail)
    context = {
        "cards": for_you,
        "viewed": viewed,
        "is_personal": lists.is_personal,
        "has_popularity": lists.has_popularity,
        "is_new_store": not lists.shelf.listed.any(),
        "tiles": department_tiles(lists.shelf),
        "shops": [ShopCard.of(shop) for shop in liked[:_HOME_SHOPS]],
        "shops_are_personal": has_rated_shops,
    }
    return render(request, "storefront/front/home.html", context)


@require_safe
def departments(request: HttpRequest) -> HttpResponse:
    page = _page(request, Paginator(live_catalog.get().shelf.tree.departments, _PAGE_SIZE))
    context = {"outlines": [Outline.of(branch) for branch in page], **_paging(page)}
    return render(request, "storefront/front/departments.html", context)


@require_safe
def shops(request: HttpRequest) -> HttpResponse:
    name = request.GET.get("name", "").replace("\0", " ").strip()[:_LONGEST_NAME]
    by_name = request.GET.get("sort") == "name"
    page = _page(request, Paginator(selling_shops(name, by_name=by_name), _PAGE_SIZE))
    context = {"shops": [ShopCard.of(shop) for shop in page], "name": name, "by_name": by_name}
    return render(request, "storefront/front/shops.html", context | _paging(page))


@require_safe
def ranking(request: HttpRequest) -> HttpResponse:
    context = {
        "weights": WEIGHTS,
        "price_and_reviews": WEIGHTS.price + WEIGHTS.sentiment,
        "popularity_share": POPULARITY_SHARE,
        "taste": TASTE_SHARE,
        "recent_views": RECENT_VIEWS,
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
