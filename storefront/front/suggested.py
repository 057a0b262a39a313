"""The home page's lists in full, each on a page of its own."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.translation import gettext
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from catalog.categories import Branch
from recommend.again import buy_again
from recommend.hybrid import PAGE_SIZE, Ranking
from recommend.in_category import for_you_in
from recommend.lists import Lists
from recommend.trending import trending
from storefront.cards import cards
from storefront.shopper import find_category, lists_for

_MOST_PAGES = 8
_CHIPS = 12
_private = cache_control(private=True, no_cache=True)


def for_you(lists: Lists, *, limit: int, offset: int, category: Branch | None = None) -> Ranking:
    if category:
        return for_you_in(lists, category, limit=limit, offset=offset)
    return lists.for_you(limit=limit, offset=offset)


def for_you_title(lists: Lists) -> str:
    if lists.is_personal:
        return gettext("Picked for you")
    return gettext("Popular now") if lists.has_popularity else gettext("From our shops")


@require_safe
@_private
def for_you_page(request: HttpRequest) -> HttpResponse:
    lists = lists_for(request)
    context = _narrowing(request, lists)
    context["title"] = for_you_title(lists)
    find = partial(for_you, lists, category=context["category"])
    return _page(request, "for_you", lists, find, context)


@require_safe
@_private
def trending_page(request: HttpRequest) -> HttpResponse:
    lists = lists_for(request)
    context = _narrowing(request, lists)
    context["title"] = gettext("Trending")
    find = partial(trending, lists, category=context["category"])
    return _page(request, "trending", lists, find, context)


@require_safe
@_private
def buy_again_page(request: HttpRequest) -> HttpResponse:
    lists = lists_for(request)
    context = {"title": gettext("Buy again"), "is_personalised": lists.history.is_personalised}
    return _page(request, "buy_again", lists, partial(buy_again, lists), context)


def _narrowing(request: HttpRequest, lists: Lists) -> dict[str, Any]:
    category_id = _number(request, "category")
    category = find_category(lists, category_id) if category_id else None
    choices = lists.shelf.tree.departments[:_CHIPS]
    if category and category not in choices:
        choices = [category, *choices]
    return {"category": category, "choices": choices if category or len(choices) > 1 else []}


def _page(
    request: HttpRequest,
    name: str,
    lists: Lists,
    find: Callable[..., Ranking],
    context: dict[str, Any],
) -> HttpResponse:
    number = _number(request, "page") or 1
    ranking = find(limit=PAGE_SIZE, offset=(min(number, _MOST_PAGES) - 1) * PAGE_SIZE)
    pages = min(max(1, math.ceil(ranking.total / PAGE_SIZE)), _MOST_PAGES)
    if number > pages:  # the list has shrunk
        last = request.GET.copy()
        last["page"] = str(pages)
        return HttpResponseRedirect(f"?{last.urlencode()}")
    context |= {"cards": cards(ranking, history=lists.history), "number": number, "pages": pages}
    return render(request, f"storefront/front/suggested/{name}.html", context)


def _number(request: HttpRequest, name: str) -> int:
    text = request.GET.get(name) or "0"
    if not text.isdecimal() or len(text) > 18:
        raise Http404
    return int(text)
