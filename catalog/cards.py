"""Keeps what a product's card shows in step with its listings and offers."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple
from zlib import crc32

from django.utils import timezone

from catalog.attributes import likeness
from catalog.matching.wording import keep_wording
from catalog.models import CatalogChange, Listing, Offer, Product
from core.bulk import among, exclusively, insert_rows, update_rows

BATCH = 400
CONDITION = "Condition"


class ReviewTotals(NamedTuple):
    rating_count: int
    rating_sum: float
    opinion_count: int
    polarity_sum: float


class _Wording(NamedTuple):
    title: str = ""
    brand: str = ""
    category_id: int | None = None
    picture: str = ""


class _Terms(NamedTuple):
    price: int | None = None
    shop_name: str = ""
    shop_lean: float = 0.0
    condition: str = ""
    shop_count: int = 0
    in_stock: bool = False
    saving: float = 0.0
    options_key: int = 0


_CARD_FIELDS = (*_Wording._fields, *_Terms._fields, *ReviewTotals._fields)
_OPTIONS_KEY = _CARD_FIELDS.index("options_key")


def catalog_write() -> AbstractContextManager[None]:
    """Catalog writes take turns, so matching sees every listing and changes commit in order."""
    return exclusively("catalog")


def offer_order(offer: Any) -> tuple[bool, int, int]:
    """Sorts a product's offers best first: those in stock, cheapest first."""
    return not offer.in_stock, offer.price, offer.id


def offered_options(offers: Sequence[Any]) -> set[tuple[str, str]]:
    """What these public offers give a choice of, and the condition of the best unless it is new.

    A size that has sold out is left out, unless all have.
    """
    varied = [offer for offer in offers if offer.options]
    in_stock = [offer for offer in varied if offer.in_stock]
    options = {pair for offer in in_stock or varied for pair in offer.options.items()}
    if offers and (condition := min(offers, key=offer_order).condition) != "new":
        options.add((CONDITION, condition.capitalize()))
    return options


def refresh_cards(product_ids: Collection[int], *, reworded: Collection[int] = ()) -> None:
    """Call inside `catalog_write`. `reworded` are the products whose searchable text changed."""
    listings = defaultdict(list)
    for product_id, title, brand, category_id, pictures, *totals in (
        Listing.objects.public()
        .filter(product__in=among(product_ids))
        .values_list("product", "title", "brand", "category", "pictures", *ReviewTotals._fields)
    ):
        cover = pictures[0] if pictures else ""
        listings[product_id].append((title, brand, category_id, cover, *totals))
    shared = keep_wording([id_ for id_, its_listings in listings.items() if len(its_listings) > 1])
    offers = defaultdict(list)
    for offer in (
        Offer.objects.public()
        .filter(listing__product__in=among(product_ids))
        .values_list(
            "listing__product",
            *("id", "price", "in_stock", "options", "condition"),
            *("shop", "shop__name", "shop__sentiment_lean"),
            named=True,
        )
    ):
        offers[offer[0]].append(offer)

    changed, compared, reworded = {}, set(), set(reworded)
    stored_cards = Product.objects.filter(id__in=among(product_ids)).values_list(
        "id", *_CARD_FIELDS
    )
    for product_id, *stored in stored_cards:
        card = _card(listings[product_id], offers[product_id])
        if kept := shared.get(product_id):
            cover = kept.pictures[0] if kept.pictures else ""
            card[: len(_Wording._fields)] = kept.title, kept.brand, kept.category_id, cover
        if card != stored:
            changed[product_id] = card
            if card[_OPTIONS_KEY] != stored[_OPTIONS_KEY]:
                reworded.add(product_id)
        elif len({offer.shop for offer in offers[product_id]}) > 1:
            compared.add(product_id)  # search knows each shop's price, not only the best
    update_rows(Product, _CARD_FIELDS, ([*card, id_] for id_, card in changed.items()))
    now = timezone.now()
    insert_rows(
        CatalogChange,
        ("product", "reworded", "time"),
        ((id_, id_ in reworded, now) for id_ in sorted(reworded.union(changed, compared))),
    )


def store_review_totals(totals: Mapping[int, ReviewTotals]) -> None:
    """Call inside `catalog_write`, with the totals by listing."""
    update_rows(Listing, ReviewTotals._fields, ((*each, id_) for id_, each in totals.items()))
    refresh_cards(set(Listing.objects.filter(id__in=totals).values_list("product", flat=True)))


def _card(listings: Sequence[Sequence[Any]], offers: Sequence[Any]) -> list[Any]:
    """Each listing is its wording, then its review totals. A shared page keeps its own wording."""
    at = len(_Wording._fields)
    first = listings[0] if listings else (*_Wording(), *ReviewTotals(0, 0, 0, 0))
    totals = first[at:]
    if len(listings) > 1:
        totals = [sum(each) for each in list(zip(*listings, strict=True))[at:]]
    return [*first[:at], *_terms(offers), *totals]


def _terms(offers: Sequence[Any]) -> _Terms:
    if not offers:
        return _Terms()
    best = min(offers, key=offer_order)
    rival_prices = [
        offer.price
        for offer in offers
        if offer.shop != best.shop
        and offer.in_stock
        and offer.condition == best.condition
        and likeness(offer.options) == likeness(best.options)
    ]
    return _Terms(
        price=best.price,
        shop_name=best.shop__name,
        shop_lean=best.shop__sentiment_lean,
        condition=best.condition,
        shop_count=len({offer.shop for offer in offers}),
        in_stock=best.in_stock,
        saving=1 - best.price / min(rival_prices) if rival_prices else 0.0,
        options_key=crc32(" ".join(map(repr, sorted(offered_options(offers)))).encode()),
    )
