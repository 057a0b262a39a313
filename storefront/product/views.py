from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from activity.browsing import record_view
from core.money import store_currency
from shops.delivery.destination import destination_of
from storefront.cards import cards, picture_url
from storefront.product import offer_wording, reviews
from storefront.product.best_offer import CONDITIONS
from storefront.product.deliver_to import place_fields
from storefront.product.delivery import Reach
from storefront.product.details import ProductDetails, details
from storefront.product.offer_wording import offer_row, variant_name
from storefront.product.offers import Comparison, ShownOffer, compare
from storefront.product.price_history import price_history
from storefront.product.structured_data import json_ld
from storefront.product.variants import Choice, choose
from storefront.shopper import lists_for

OFFERS_PER_PAGE = 10
_MOST_VARIANTS_LISTED = 100
_SUMMARY_CHARACTERS = 160


@require_safe
def product(request: HttpRequest, product_id: int, slug: str = "") -> HttpResponse:
    place = destination_of(request)
    shown = details(product_id, place, with_reviews=True)
    found = shown.product
    if found.id != product_id:  # not a permanent redirect, as a merge can be undone
        query = request.GET.urlencode()
        return redirect(f"{shown.url}?{query}" if query else shown.url)

    asked = request.GET.get("offer")
    chosen = next((each for each in shown.offers if str(each.offer.id) == asked), None)
    choice = choose(shown.offers, chosen)
    comparison = compare(choice.offers)
    page = Paginator(comparison.offers, OFFERS_PER_PAGE).get_page(request.GET.get("page"))
    lists = lists_for(request)
    branch = lists.shelf.tree.branches.get(found.category_id or 0)
    photographer = _photographer(choice, chosen)
    pictures = photographer.pictures if photographer else shown.wording.pictures
    origin = f"{request.scheme}://{request.get_host()}"
    alt = _("Picture %(number)s")
    context = {
        "product": found,
        "shown": shown,
        "branch": branch,
        "origin": origin,
        "summary": _summary(shown),
        "json_ld": json_ld(origin, shown, page.object_list, pictures, branch),
        "gallery": [
            (str(at), picture_url(name, "large"), picture_url(name, "small"), alt % {"number": at})
            for at, name in enumerate(pictures, 1)
        ],
        "photographer": photographer and photographer.offer.shop__name,
        "specifications": _specifications(shown),
        "sentiments": reviews.sentiment_shares(shown.rows),
        "reviews": reviews.latest_reviews(shown.rows),
        "cards": cards(lists.similar_to(found, limit=12)),
    }
    if shown.offers:
        context |= {
            "offer_page": page,
            "offer_count": len(comparison.offers),
            "this_page": f"&page={page.number}" if page.has_previous() else "",
            "offer_rows": [offer_row(each, page_title=found.title) for each in page],
            "fields": place_fields(place, f"{request.get_full_path()}#offers"),
            "this_variant": f"?offer={chosen.offer.id}&" if chosen else "?",
            **_variants(choice, found.title),
            **_verdict(comparison),
            **_history(comparison, request.GET.get("condition")),
        }
    response = render(request, "storefront/product/product.html", context)
    if request.method == "GET":
        record_view(request, response, product_id=found.id, listing_id=shown.listing_ids[0])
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


def _variants(choice: Choice, title: str) -> dict[str, Any]:
    money = store_currency().display
    listed = [] if choice.pickers_show_all else choice.variants[:_MOST_VARIANTS_LISTED]
    has_name = choice.variants or choice.offers[0].likeness
    return {
        "pickers": choice.pickers,
        "variant_name": variant_name(choice.offers[0]) if has_name else "",
        "variant_count": len(choice.variants),
        "variants": [
            (
                str(each.offer.id),
                variant_name(each),
                each.offer.in_stock and money(each.offer.price),
            )
            for each in listed
        ],
        "elsewhere": [
            offer_row(each, page_title=title, with_options=True) for each in choice.elsewhere
        ],
    }


def _verdict(comparison: Comparison) -> dict[str, Any]:
    reaches = {each.quote.reach for each in comparison.offers}
    return {
        "best_id": comparison.verdict and str(comparison.verdict.best.id),
        "badge": comparison.verdict and offer_wording.badge(comparison.verdict),
        "reason": offer_wording.reason(comparison),
        "no_best": offer_wording.why_none_is_best(comparison),
        "address_hint": offer_wording.address_hint(comparison),
        "must_ask": not comparison.verdict and Reach.NEEDS_ADDRESS in reaches,
    }


def _history(comparison: Comparison, asked: str | None) -> dict[str, Any]:
    """Of the condition that was asked for, or else that of the first offer."""
    offered = {each.offer.condition for each in comparison.offers}
    condition = asked if asked in offered else comparison.offers[0].offer.condition
    return {
        "history": price_history(
            [each for each in comparison.offers if each.offer.condition == condition]
        ),
        "conditions": [
            (each, offer_wording.condition_name(each), each == condition)
            for each in CONDITIONS
            if each in offered and offered != {CONDITIONS[0]}
        ],
    }
