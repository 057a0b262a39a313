"""The shopper's pages."""

import math
from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from recommend.hybrid import Ranking
from search.query import MAX_QUERY_CHARACTERS, find
from shops.delivery.rules import worded
from shops.models import Shop
from storefront.cards import Card, cards, shop_cards
from storefront.shopper import find_category, lists_for

PAGE_SIZE = 24


@dataclass(frozen=True)
class Paging:
    number: int

    @classmethod
    def of(cls, request: HttpRequest) -> "Paging":
        asked = request.GET.get("page", "")
        return cls(max(1, int(asked)) if asked.isdecimal() and len(asked) < 7 else 1)

    @property
    def window(self) -> dict[str, int]:
        return {"limit": PAGE_SIZE, "offset": (self.number - 1) * PAGE_SIZE}

    def context(self, ranking: Ranking, shown: list[Card] | None = None) -> dict[str, Any]:
        pages = max(1, math.ceil(ranking.total / PAGE_SIZE))
        if self.number > pages:
            raise Http404
        shown = cards(ranking) if shown is None else shown
        return {"cards": shown, "total": ranking.total, "number": self.number, "pages": pages}


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    lists, paging = lists_for(request), Paging.of(request)
    context: dict[str, Any] = {"query": query[:MAX_QUERY_CHARACTERS]}
    if len(query) > MAX_QUERY_CHARACTERS:
        context["too_long"] = MAX_QUERY_CHARACTERS
    else:
        found = find(lists.catalog.index, query)
        context |= paging.context(lists.matching(found.scores, **paging.window))
        context["corrections"] = list(found.corrections.items())
    if not context.get("total"):
        context["suggested"] = cards(lists.for_you(limit=12))
    return render(request, "storefront/results/search.html", context)


@require_safe
def category(request: HttpRequest, category_id: int, slug: str = "") -> HttpResponse:
    lists, paging = lists_for(request), Paging.of(request)
    branch = find_category(lists, category_id)
    ranking = lists.in_categories(branch.ids(), **paging.window)
    return render(
        request, "storefront/results/category.html", {"branch": branch, **paging.context(ranking)}
    )


@require_safe
def shop(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Shop, slug=slug, status=Shop.Status.APPROVED)
    paging = Paging.of(request)
    ranking = lists_for(request).in_shop(found, **paging.window)
    context = paging.context(ranking, shop_cards(ranking, found))
    context |= {"shop": found, "rules": worded(found.delivery_rules.all())}
    return render(request, "storefront/results/shop.html", context)
