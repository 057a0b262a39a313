"""A ranking as the rows that pages and the API show."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote

from django.urls import reverse
from django.utils.text import slugify

from catalog.models import Offer, Product
from core.bulk import among
from core.compiled import CompiledQuery
from recommend.hybrid import Entry, Parts, Ranking
from recommend.steps import NO_HISTORY, History
from shops.models import mean_rating
from storefront.reasons import Explanation, Viewpoint

# Smaller differences between shops are not worth a badge.
_NOTABLE_SAVING = 0.05
_STAND_IN = "1" * 32  # passes for an id, a slug and the name of a picture
_FIELDS = (
    *("title", "brand", "picture", "price", "shop_name", "condition", "shop_count"),
    *("in_stock", "saving", "rating_count", "rating_sum"),
)
_IDS_AT_A_TIME = 64
_PRICE = _FIELDS.index("price")

_products = CompiledQuery(
    lambda *ids: Product.objects.filter(id__in=among(ids)).values_list("id", "listings", *_FIELDS)
)


@dataclass(frozen=True, slots=True)
class Card:
    id: int
    title: str
    brand: str
    url: str
    picture: str | None
    price: int
    shop_name: str
    condition: str
    shop_count: int
    in_stock: bool
    saving: float | None
    rating: float | None
    rating_count: int
    score: float
    parts: Parts
    # A wish list points at listings, so these tell whether the product is on it.
    listing_ids: tuple[int, ...] = ()
    reason: Explanation | None = None  # of a suggestion


@lru_cache(maxsize=10_000)
def product_url(product_id: int, title: str) -> str:
    slug = slugify(title[:80], allow_unicode=True) or "product"
    return _product_address().format(product_id, quote(slug))


def picture_url(name: str, size: str) -> str | None:
    return _picture_address(size).format(name) if name else None


# Each address is reversed once and then filled in: `reverse` costs more than the rest of a card.
@cache
def _product_address() -> str:
    return reverse("product", args=[_STAND_IN, _STAND_IN]).replace(_STAND_IN, "{}")


@cache
def _picture_address(size: str) -> str:
    return reverse("picture", args=[_STAND_IN, size]).replace(_STAND_IN, "{}")


def unusual_conditions() -> dict[str, str]:
    """What is said beside a price. That a product is new goes without saying."""
    return {name: str(label) for name, label in Offer.Condition.choices if name != "new"}


def cards(
    ranking: Ranking, *, history: History = NO_HISTORY, page_product_id: int = 0
) -> list[Card]:
    return card_lists(ranking, history=history, page_product_id=page_product_id)[0]


def card_lists(
    *rankings: Ranking, history: History = NO_HISTORY, page_product_id: int = 0
) -> list[list[Card]]:
    """Each ranking's cards, all from one query. Products that are not for sale are left out.

    With the shopper's history, and the product whose page it is, reasons can say more.
    """
    entries = [entry for ranking in rankings for entry in ranking.entries]
    ids = {entry.product_id for entry in entries}
    ids.update(entry.reason.product_id for entry in entries if entry.reason)
    if not ids:
        return [[] for _ in rankings]
    rows, listing_ids = {}, defaultdict(list)
    # No product has the id 0. With it, lists of all lengths share a few statements.
    for product_id, listing_id, *row in _products.rows(*ids, *[0] * (-len(ids) % _IDS_AT_A_TIME)):
        rows[product_id] = row
        listing_ids[product_id].append(listing_id)
    titles = {product_id: row[0] for product_id, row in rows.items()}
    viewpoint = Viewpoint(history, page_product_id)

    def card(entry: Entry) -> Card:
        reason = viewpoint.explain(entry.reason, titles) if entry.reason else None
        return _card(entry, rows[entry.product_id], listing_ids[entry.product_id], reason)

    for_sale = {product_id for product_id, row in rows.items() if row[_PRICE]}
    return [
        [card(entry) for entry in ranking.entries if entry.product_id in for_sale]
        for ranking in rankings
    ]


def unranked(product_ids: Iterable[int]) -> Ranking:
    entries = [Entry(id_, 0, Parts(0, 0, 0)) for id_ in product_ids]
    return Ranking(entries, len(entries))


def unranked_cards(product_ids: Iterable[int]) -> list[Card]:
    return cards(unranked(product_ids))


def _card(entry: Entry, row: list[Any], listing_ids: list[int], reason: Explanation | None) -> Card:
    title, brand, picture, price, shop, condition, shops, in_stock, saving, ratings, stars = row
    return Card(
        id=entry.product_id,
        title=title,
        brand=brand,
        url=product_url(entry.product_id, title),
        picture=picture_url(picture, "small"),
        price=price,
        shop_name=shop,
        condition=condition,
        shop_count=shops,
        in_stock=in_stock,
        saving=saving if saving >= _NOTABLE_SAVING else None,
        rating=mean_rating(stars, ratings),
        rating_count=ratings,
        score=entry.score,
        parts=entry.parts,
        listing_ids=tuple(listing_ids),
        reason=reason,
    )
