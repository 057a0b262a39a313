"""The home page: several short lists, with no product in two of them."""

from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from recommend.again import buy_again
from recommend.hybrid import Ranking
from recommend.lists import Lists
from recommend.trending import trending
from storefront.cards import card_lists
from storefront.collections.tiles import home_tiles
from storefront.departments import department_tiles
from storefront.front.suggested import for_you_title
from storefront.front.suggested_shops import shop_row
from storefront.recently_viewed import recently_viewed
from storefront.shopper import coverage_for, lists_for

_FOR_YOU = 12
_ROW = 6


@require_safe
@cache_control(private=True, no_cache=True)
def home(request: HttpRequest) -> HttpResponse:
    lists = lists_for(request)
    shops, shops_are_personal = shop_row(lists, coverage_for(request))
    rankings = _rankings(lists)
    rows = dict(zip(rankings, card_lists(*rankings.values(), history=lists.history), strict=True))
    context = {
        **rows,
        "title": for_you_title(lists),
        "has_more": rankings["for_you"].total > _FOR_YOU,
        "is_known": lists.is_personal or rows["again"] or rows["viewed"],
        "is_new_store": not rows["for_you"] and not len(lists.shelf.listed_ids),
        "tiles": department_tiles(lists.shelf),
        "shops": shops,
        "shops_are_personal": shops_are_personal,
        "collections": home_tiles(lists),
    }
    return render(request, "storefront/front/home.html", context)


def _rankings(lists: Lists) -> dict[str, Ranking]:
    """Each list leaves out what those before it hold."""
    rankings = {"for_you": lists.for_you(limit=_FOR_YOU)}
    rows: dict[str, Callable[..., Ranking]] = {
        "again": partial(buy_again, lists),
        "viewed": partial(recently_viewed, lists),
        "trending": partial(trending, lists),
    }
    for name, find in rows.items():
        taken = [entry.product_id for each in rankings.values() for entry in each.entries]
        rankings[name] = find(limit=_ROW, without=taken)
    return rankings
