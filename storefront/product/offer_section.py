"""The part of a product's page that is about buying: variants, offers and their price history."""

from typing import Any

from django.core.paginator import Page

from core.money import store_currency
from storefront.product import offer_wording
from storefront.product.best_offer import CONDITIONS
from storefront.product.delivery import Reach
from storefront.product.offer_wording import offer_row, variant_name
from storefront.product.offers import Comparison, ShownOffer
from storefront.product.price_history import price_history
from storefront.product.variants import Choice

_MOST_VARIANTS_LISTED = 100


def offers_context(comparison: Comparison, page: "Page[ShownOffer]", title: str) -> dict[str, Any]:
    verdict, reaches = comparison.verdict, {each.quote.reach for each in comparison.offers}
    rows = [offer_row(each, page_title=title) for each in page]
    return {
        "offer_rows": rows,
        "offer_page": page,
        "offer_count": len(comparison.offers),
        "this_page": f"&page={page.number}" if page.has_previous() else "",
        "best": rows[0] if verdict and not page.has_previous() else None,
        "badge": verdict and offer_wording.badge(verdict),
        "reason": offer_wording.reason(comparison),
        "no_best": offer_wording.why_none_is_best(comparison),
        "address_hint": offer_wording.address_hint(comparison),
        "must_ask": not verdict and Reach.NEEDS_ADDRESS in reaches,
    }


def variants_context(choice: Choice, title: str) -> dict[str, Any]:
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


def history_context(comparison: Comparison, asked: str | None) -> dict[str, Any]:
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
