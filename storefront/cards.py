"""A ranking as the rows that pages and the API show."""

from dataclasses import dataclass, replace
from functools import lru_cache

from django.urls import reverse
from django.utils.text import slugify

from catalog.cards import offer_order
from catalog.models import Product
from recommend.hybrid import Parts, Ranking
from shops.models import Shop, mean_rating

# Smaller differences between shops are not worth a badge.
_NOTABLE_SAVING = 0.05
_FIELDS = (
    *("id", "title", "brand", "picture", "price", "shop_name", "condition", "shop_count"),
    *("in_stock", "saving", "rating_count", "rating_sum"),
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


@lru_cache(maxsize=10_000)
def product_url(product_id: int, title: str) -> str:
    slug = slugify(title[:80], allow_unicode=True) or "product"
    return reverse("product", args=[product_id, slug])


@lru_cache(maxsize=10_000)
def picture_url(name: str, size: str) -> str | None:
    return reverse("picture", args=[name, size]) if name else None


def cards(ranking: Ranking) -> list[Card]:
    ids = [entry.product_id for entry in ranking.entries]
    rows = Product.objects.filter(id__in=ids, price__gt=0).values_list(*_FIELDS, named=True)
    products = {row.id: row for row in rows}
    return [
        Card(
            id=row.id,
            title=row.title,
            brand=row.brand,
            url=product_url(row.id, row.title),
            picture=picture_url(row.picture, "small"),
            price=row.price,
            shop_name=row.shop_name,
            condition=row.condition,
            shop_count=row.shop_count,
            in_stock=row.in_stock,
            saving=row.saving if row.saving >= _NOTABLE_SAVING else None,
            rating=mean_rating(row.rating_sum, row.rating_count),
            rating_count=row.rating_count,
            score=entry.score,
            parts=entry.parts,
        )
        for entry in ranking.entries
        if (row := products.get(entry.product_id))
    ]


def shop_cards(ranking: Ranking, shop: Shop) -> list[Card]:
    """The same cards, showing this shop's own offer."""
    shown = cards(ranking)
    offers = shop.offers.public().filter(listing__product__in=[card.id for card in shown])
    rows = offers.values_list(
        "listing__product", "id", "price", "in_stock", "condition", named=True
    )
    best = {row[0]: row for row in sorted(rows, key=offer_order, reverse=True)}
    return [
        replace(
            card,
            price=own.price,
            condition=own.condition,
            in_stock=own.in_stock,
            shop_name=shop.name,
            saving=card.saving if card.shop_name == shop.name else None,
        )
        for card in shown
        if (own := best.get(card.id)) and own.price
    ]
