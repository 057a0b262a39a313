"""The list of collections, and the page of each."""

import math

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from recommend.collections.live import membership
from recommend.collections.suggesting import in_collection
from recommend.hybrid import PAGE_SIZE
from search.live import live_catalog
from storefront.cards import cards
from storefront.collections.tiles import all_tiles, collection_url
from storefront.shopper import lists_for


@require_safe
def collections(request: HttpRequest) -> HttpResponse:
    context = {"collections": all_tiles(live_catalog.get())}
    return render(request, "storefront/collections/all.html", context)


@require_safe
def collection(request: HttpRequest, collection_id: int, slug: str = "") -> HttpResponse:
    lists = lists_for(request)
    members = membership(lists.catalog)
    if not (stocked := members.stocked.get(collection_id)):
        if 0 < collection_id <= members.collections.last_id:  # sold out, or regrouped since
            return redirect("collections")
        raise Http404
    page = request.GET.get("page", "")
    number = max(1, int(page)) if page.isdecimal() and len(page) < 7 else 1
    ranking = in_collection(lists, stocked, limit=PAGE_SIZE, offset=(number - 1) * PAGE_SIZE)
    pages = max(1, math.ceil(ranking.total / PAGE_SIZE))
    own_url = collection_url(stocked.collection)
    if number > pages:
        return redirect(f"{own_url}?page={pages}")
    related = [members.stocked.get(id_) for id_ in stocked.collection.related]
    context = {
        "name": stocked.collection.name,
        "own_url": own_url,
        "products": stocked.products,
        "shown": ranking.total,
        "related": [
            (each.collection.name, collection_url(each.collection)) for each in related if each
        ],
        "cards": cards(ranking, history=lists.history),
        "number": number,
        "pages": pages,
    }
    return render(request, "storefront/collections/collection.html", context)
