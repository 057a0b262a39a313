"""The page as schema.org describes products, for search engines."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from catalog.categories import Branch
from catalog.matching.identifiers import identifiers, is_counted_up, is_worldwide
from core.money import store_currency
from storefront.cards import picture_url
from storefront.product.best_offer import Stock
from storefront.product.details import ProductDetails
from storefront.product.offers import ShownOffer

_SCHEMA = "https://schema.org"
_AVAILABILITY = {
    Stock.IN_STOCK: "InStock",
    Stock.BACKORDER: "BackOrder",
    Stock.OUT_OF_STOCK: "OutOfStock",
}
_LONGEST_DESCRIPTION = 5000
# Inside a script element, these could end it or begin a comment.
_ESCAPES = {"<": "\\u003c", ">": "\\u003e", "&": "\\u0026"}


def json_ld(
    origin: str,
    shown: ProductDetails,
    offers: Sequence[ShownOffer],
    pictures: Sequence[str],
    branch: Branch | None,
) -> SafeString:
    """`offers` are those on the page, all of one variant. `origin` makes addresses absolute."""
    graph = [_product(origin, shown, offers, pictures), _breadcrumbs(origin, shown, branch)]
    text = json.dumps({"@context": _SCHEMA, "@graph": graph}, ensure_ascii=False)
    for character, escape in _ESCAPES.items():
        text = text.replace(character, escape)
    return mark_safe(text)


def _product(
    origin: str, shown: ProductDetails, offers: Sequence[ShownOffer], pictures: Sequence[str]
) -> dict[str, Any]:
    product, url = shown.product, origin + shown.url
    described = {
        "@type": "Product",
        "name": product.title,
        "url": url,
        "description": shown.wording.description[:_LONGEST_DESCRIPTION],
        "image": [f"{origin}{picture_url(name, 'large')}" for name in pictures],
        "brand": product.brand and {"@type": "Brand", "name": product.brand},
        "model": shown.wording.model,
        "gtin": _gtin(offers),
        "aggregateRating": product.rating
        and {
            "@type": "AggregateRating",
            "ratingValue": round(product.rating, 1),
            "ratingCount": product.rating_count,
        },
        "offers": [_offer(url, each) for each in offers],
    }
    return {name: value for name, value in described.items() if value}


def _offer(url: str, shown: ShownOffer) -> dict[str, Any]:
    offer, currency = shown.offer, store_currency()
    return {
        "@type": "Offer",
        "url": f"{url}?offer={offer.id}",
        "price": currency.plain(offer.price),
        "priceCurrency": currency.code,
        "availability": f"{_SCHEMA}/{_AVAILABILITY[shown.terms.stock]}",
        "itemCondition": f"{_SCHEMA}/{offer.condition.title()}Condition",
        "seller": {"@type": "Organization", "name": offer.shop__name},
    }


def _gtin(offers: Sequence[ShownOffer]) -> str:
    """Only a real barcode, on which the offers agree."""
    found = identifiers({each.offer.barcode for each in offers}, brand="", title="")
    real = [each for each in found if is_worldwide(each) and not is_counted_up(each)]
    return real[0].removeprefix("0") if len(real) == 1 else ""


def _breadcrumbs(origin: str, shown: ProductDetails, branch: Branch | None) -> dict[str, Any]:
    trail = branch.trail() if branch else []
    steps = [
        *((each.name, _category_url(each.id, each.slug)) for each in trail),
        (shown.product.title, shown.url),
    ]
    return {
        "@type": "BreadcrumbList",
        "itemListElement": [
            {"@type": "ListItem", "position": position, "name": name, "item": origin + path}
            for position, (name, path) in enumerate(steps, 1)
        ],
    }


@lru_cache(maxsize=10_000)
def _category_url(category_id: int, slug: str) -> str:
    return reverse("category", args=[category_id, slug])
