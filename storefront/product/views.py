from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from activity.browsing import record_view
from storefront.cards import cards, product_url
from storefront.product import details
from storefront.product.variants import choose
from storefront.shopper import lists_for


@require_safe
def product(request: HttpRequest, product_id: int, slug: str = "") -> HttpResponse:
    found = details.find_product(product_id)
    if found.id != product_id:  # not a permanent redirect, as a merge can be undone
        return redirect(product_url(found.id, found.title))
    shown, lists = details.details(found), lists_for(request)
    asked = request.GET.get("offer")
    chosen = next((each for each in shown.offers if str(each.offer.id) == asked), None)
    choice = choose(shown.offers, chosen)
    context = {
        "shown": shown,
        "product": found,
        "choice": choice,
        "gallery": (chosen and chosen.pictures) or shown.pictures,
        "photographer": chosen.offer.shop if chosen and chosen.pictures else None,
        "branch": lists.shelf.tree.branches.get(found.category_id or 0),
        "sentiments": details.sentiment_shares(shown),
        "reviews": details.latest_reviews(shown),
        "cards": cards(lists.similar_to(found, limit=12)),
    }
    response = render(request, "storefront/product/product.html", context)
    if request.method == "GET":
        record_view(request, response, product_id=found.id, listing_id=shown.listing_ids[0])
    return response
