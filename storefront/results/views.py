"""The pages that list products: a search, a category and a shop."""

import math
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from activity.browsing import record_results
from activity.queries import record_query
from recommend.hybrid import PAGE_SIZE, Ranking
from recommend.lists import Lists
from recommend.sorting import Order
from search.filters import Filters
from search.query import MAX_QUERY_CHARACTERS
from shops.delivery.rules import worded
from shops.models import Shop
from storefront.cards import card_lists
from storefront.departments import category_url
from storefront.front.suggested import for_you_title
from storefront.results.addresses import address, leading_on
from storefront.results.asking import Asked, AskingSerializer
from storefront.results.chips import filter_chips, wish_chips
from storefront.results.listing import Listing
from storefront.results.named_shops import named_shops
from storefront.results.panel import Panel
from storefront.results.wording import quoted, understood
from storefront.shopper import find_category, lists_for, lists_for_search

_BESIDE = 5  # recommendations
_INSTEAD = 12  # recommendations, when nothing is found
_CHILDREN = 60
_NOTHING = Ranking([], 0)


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    lists = lists_for_search(request)
    asked, problems = _asked(request, lists)
    listing = Listing(lists, asked)
    context = _context(request, listing, problems)
    context["named_shops"] = shops = named_shops(listing)
    if asked.is_new_search and context["number"] == 1 and request.method == "GET":
        record_query(request, asked.query, results=context["total"] or len(shops))
        record_results(request, [card.id for card in context["cards"]])
    context["query"] = typed = request.GET.get("q", "").strip()
    if len(typed) > MAX_QUERY_CHARACTERS:
        context |= {"query": typed[:MAX_QUERY_CHARACTERS], "too_long": MAX_QUERY_CHARACTERS}
    return _page(request, "storefront/results/search.html", context)


@require_safe
def category(request: HttpRequest, category_id: int, slug: str = "") -> HttpResponse:
    lists = lists_for(request)
    branch = find_category(lists, category_id)
    asked, problems = _asked(request, lists, "category")
    context = _context(request, Listing(lists, asked, category=branch), problems)
    children = [(each.name, category_url(each)) for each in branch.children[:_CHILDREN]]
    context |= {"branch": branch, "children": children, "own_url": category_url(branch)}
    return _page(request, "storefront/results/category.html", context)


@require_safe
def shop(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Shop, slug=slug, status=Shop.Status.APPROVED)
    lists = lists_for(request)
    asked, problems = _asked(request, lists, "shop")
    context = _context(request, Listing(lists, asked, shop=found), problems)
    context |= {"shop": found, "rules": worded(found.delivery_rules.all())}
    return _page(request, "storefront/results/shop.html", context)


def _page(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    if context["number"] <= context["pages"]:
        response = render(request, template, context)
        patch_cache_control(response, private=True)
        return response
    last = request.GET.copy()  # the list has shrunk since its address was shared
    last["page"] = str(context["pages"])
    return HttpResponseRedirect(f"?{last.urlencode()}")


def _asked(
    request: HttpRequest, lists: Lists, *ignored: str
) -> tuple[Asked, list[tuple[str, str]]]:
    """A part of the address that makes no sense is left out, and the page says so."""
    data = request.GET.copy()
    for name in (*ignored, "page"):
        data.pop(name, None)
    if not data:
        return Asked(), []
    context = {"tree": lists.shelf.tree}
    form = AskingSerializer(data=data, context=context)
    if form.is_valid():
        return Asked.of(form.validated_data), []
    problems = []
    for name, errors in form.errors.items():
        del data[name]
        (first, *_) = errors if isinstance(errors, list) else next(iter(errors.values()))
        problems.append((str(form.fields[name].label), str(first)))
    form = AskingSerializer(data=data, context=context)
    form.is_valid(raise_exception=True)
    return Asked.of(form.validated_data), problems


def _context(
    request: HttpRequest, listing: Listing, problems: list[tuple[str, str]]
) -> dict[str, Any]:
    page = request.GET.get("page", "")
    number = max(1, int(page)) if page.isdecimal() and len(page) < 7 else 1
    ranking = listing.ranking(limit=PAGE_SIZE, offset=(number - 1) * PAGE_SIZE)
    pages = max(1, math.ceil(ranking.total / PAGE_SIZE))
    suggested = _recommended(listing, ranking)
    cards, recommended = card_lists(ranking, suggested, history=listing.lists.history)
    asked, answer, wishes = listing.asked, listing.answer, understood(listing)
    dropped = [*(each.label for each in wishes if each.is_dropped), answer.dropped_words]
    orders = [
        (address(replace(asked, order=order)), order.label, order == asked.order) for order in Order
    ]
    return {
        "asked": asked,
        "problems": problems,
        "cards": leading_on(listing, listing.priced(cards)),
        "own_prices": listing.has_own_prices,
        "total": ranking.total,
        "number": number,
        "pages": pages,
        "recommended": recommended,
        "recommended_title": for_you_title(listing.lists),
        "panel": Panel(listing) if len(answer.scores.ids) else None,
        "chips": [*wish_chips(listing, wishes), *filter_chips(listing)],
        "dropped": quoted(filter(None, dropped)),
        "unknown": quoted(answer.unknown),
        "is_partial": answer.is_partial,
        "corrections": list(answer.corrections.items()),
        "exact_url": address(replace(asked, exact=True)),
        "unfiltered_url": address(replace(asked, filters=Filters())),
        "orders": orders,
        "order": Order(asked.order).label,
    }


def _recommended(listing: Listing, shown: Ranking) -> Ranking:
    lists = listing.lists
    if listing.shop:  # its page is no place for its rivals
        return _NOTHING
    if not shown.total:
        return lists.for_you(limit=_INSTEAD)
    on_page = [entry.product_id for entry in shown.entries]
    if listing.category:
        return lists.for_you_among(listing.answer.scores.ids, limit=_BESIDE, without=on_page)
    if lists.is_personal:
        return lists.for_you(limit=_BESIDE, without=on_page)
    found = lists.for_you(limit=PAGE_SIZE + _BESIDE)  # whole, as all strangers share that list
    return Ranking([each for each in found.entries if each.product_id not in on_page][:_BESIDE], 0)
