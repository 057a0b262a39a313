from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from activity.browsing import record_view
from core.origin import origin_of
from shops.delivery.destination import destination_of
from storefront.cards import picture_url
from storefront.cart.buttons import AddForms
from storefront.companions.for_product import lists_context
from storefront.product.deliver_to import place_fields
from storefront.product.details import ProductDetails, details
from storefront.product.offer_section import history_context, offers_context, variants_context
from storefront.product.offers import ShownOffer, compare
from storefront.product.structured_data import json_ld
from storefront.product.variants import Choice, best_fit, choose
from storefront.reviews.rows import NOBODY
from storefront.reviews.section import section_context
from storefront.shopper import lists_for

_OFFERS_PER_PAGE = 10
_SUMMARY_CHARACTERS = 160


@require_safe
def product(request: HttpRequest, product_id: int, slug: str = "") -> HttpResponse:
    place = destination_of(request)
    shown = details(product_id, place, reader=request.user.pk or NOBODY)
    found = shown.product
    if found.id != product_id:  # not a permanent redirect, as a merge can be undone
        query = request.GET.urlencode()
        return redirect(f"{shown.url}?{query}" if query else shown.url)

    asked = request.GET.get("offer")
    chosen = next((each for each in shown.offers if str(each.offer.id) == asked), None)
    specs, shop = request.GET.getlist("spec"), request.GET.get("shop", "")
    if not chosen and (specs or shop):
        chosen = best_fit(shown.offers, specs, shop)
    choice = choose(shown.offers, chosen)
    lists = lists_for(request)
    comparison = compare(choice.offers, lambda: lists.history)
    sought = chosen if chosen and chosen.offer.shop__slug == shop else None
    opening = 1 + (comparison.offers.index(sought) // _OFFERS_PER_PAGE if sought else 0)
    page = Paginator(comparison.offers, _OFFERS_PER_PAGE).get_page(request.GET.get("page", opening))
    forms = AddForms(request)
    best = comparison.offers[0] if comparison.verdict else None
    branch = lists.shelf.tree.branches.get(found.category_id or 0)
    photographer = _photographer(choice, chosen)
    pictures = photographer.pictures if photographer else shown.wording.pictures
    alt = _("Picture %(number)s")
    context = {
        "product": found,
        "shown": shown,
        "branch": branch,
        "summary": _summary(shown),
        "json_ld": json_ld(origin_of(request), shown, list(page), pictures, branch),
        "gallery": [
            (str(at), picture_url(name, "large"), picture_url(name, "small"), alt % {"number": at})
            for at, name in enumerate(pictures, 1)
        ],
        "photographer": photographer and photographer.offer.shop__name,
        "specifications": _specifications(shown),
        **section_context(request, found.id, shown.rows),
        **lists_context(request, lists, found, best, forms),
    }
    if shown.offers:
        variant = f"?offer={chosen.offer.id}" if chosen else ""
        context |= {
            "fields": place_fields(place, f"{shown.url}{variant}#offers"),
            "sought": sought and str(sought.offer.id),
            "this_variant": f"{variant}&" if variant else "?",
            **variants_context(choice, found.title, forms),
            **offers_context(comparison, page, found.title, forms),
            **history_context(comparison, request.GET.get("condition")),
        }
    response = render(request, "storefront/product/product.html", context)
    if request.method == "GET":
        record_view(request, product_id=found.id, listing_id=shown.listing_ids[0])
    return response


def _photographer(choice: Choice, chosen: ShownOffer | None) -> ShownOffer | None:
    """The offer whose pictures are shown in place of the page's, which may be of another colour."""
    if chosen and chosen.pictures:
        return chosen
    return next((each for each in choice.offers if choice.variants and each.offer.picture), None)


def _summary(shown: ProductDetails) -> str:
    start = shown.wording.description[: 2 * _SUMMARY_CHARACTERS] or shown.product.title
    line = " ".join(start.split())
    return line if len(line) <= _SUMMARY_CHARACTERS else f"{line[: _SUMMARY_CHARACTERS - 1]}…"


def _specifications(shown: ProductDetails) -> list[tuple[str, str]]:
    model, attributes = shown.wording.model, shown.wording.attributes
    return list({**({_("Model"): model} if model else {}), **attributes}.items())
