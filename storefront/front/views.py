from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from storefront.cards import cards
from storefront.departments import department_tiles
from storefront.shopper import lists_for, shops_for


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    lists = lists_for(request)
    context = {
        "cards": cards(lists.for_you(limit=24)),
        "is_personal": lists.is_personal,
        "is_new_store": not lists.shelf.listed.any(),
        "tiles": department_tiles(lists.shelf),
        "shops": shops_for(lists, 8),
        "shops_are_personal": len(lists.history.shop_ratings.ids) > 0,
    }
    return render(request, "storefront/home.html", context)


@require_safe
def shops(request: HttpRequest) -> HttpResponse:
    return render(
        request, "storefront/front/shops.html", {"shops": shops_for(lists_for(request), 48)}
    )


@require_safe
def ranking(request: HttpRequest) -> HttpResponse:
    return render(request, "storefront/front/ranking.html")
