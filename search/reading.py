"""Reads the catalog into what the index and the shelf are built from."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from django.conf import settings
from django.db.models import Max, Q, TextField
from django.db.models.functions import Cast, Left

from catalog.cards import offer_order, offered_options
from catalog.models import CatalogChange, Listing, Offer, Product
from core.bulk import batches
from search.index import DESCRIPTION_CHARACTERS, ProductText, SearchSettings
from search.links import Pairs
from search.shelf import CONDITIONS, FIELDS, TERMS
from search.specs.glossary import BRAND_NAME
from search.specs.table import SpecsReader

_BATCH = 2000
_OFFER = np.dtype([("product", "i4"), ("shop", "i4"), ("terms", TERMS)])


class _Variant(NamedTuple):
    title: str
    barcode: str
    options: dict[str, str]
    condition: str
    in_stock: bool
    is_for_sale: bool


def search_settings() -> SearchSettings:
    return SearchSettings(language=settings.LANGUAGE_CODE)


def latest_change() -> int:
    latest: int | None = CatalogChange.objects.aggregate(id=Max("id"))["id"]
    return latest or 0


def highest_product_id() -> int:
    highest: int | None = Product.objects.aggregate(id=Max("id"))["id"]
    return highest or 0


def public_product_ids() -> list[int]:
    return list(Product.objects.exclude(title="").order_by("id").values_list("id", flat=True))


def reworded_ids(*, after: int, up_to: int) -> Iterator[list[int]]:
    """The products whose text these changes touched, in batches."""
    changes = CatalogChange.objects.filter(id__gt=after, id__lte=up_to, reworded=True)
    return batches(changes.values_list("product", flat=True).iterator(), _BATCH)


def shelf_rows(product_ids: Iterable[int]) -> Iterator[tuple[Any, ...]]:
    for batch in batches(sorted(product_ids), _BATCH):
        yield from Product.objects.filter(_among("id", batch)).values_list("id", *FIELDS)


def best_offers(product_ids: Iterable[int]) -> Pairs:
    """Each shop's best offer of each of these products, whose ids must ascend."""
    parts = [np.zeros(0, _OFFER)]
    for batch in batches(product_ids, _BATCH):
        offers = Offer.objects.public().filter(_among("listing__product", batch))
        rows = offers.values_list(
            "listing__product", "shop", "id", "price", "in_stock", "condition", named=True
        )
        best = {
            (row[0], row.shop): (row.price, row.in_stock, CONDITIONS.index(row.condition))
            for row in sorted(rows, key=offer_order, reverse=True)
        }
        parts.append(np.array([(*pair, terms) for pair, terms in best.items()], _OFFER))
    whole = np.concatenate(parts)
    return Pairs(whole["product"], whole["shop"], whole["terms"])


def product_texts(
    product_ids: Iterable[int], specs: SpecsReader | None = None
) -> Iterator[ProductText]:
    """A product is found by the words of its public listings and of their published offers.

    `specs` is told what each product states, which saves reading them all again.
    """
    for batch in batches(sorted(product_ids), _BATCH):
        listings, (variants, skus) = defaultdict(list), _variants(batch)
        for row in (
            Listing.objects.public()
            .filter(_among("product", batch))
            .values_list(
                *("product", "id", "title", "brand", "model", "category_path"),
                _as_text("attributes"),
                Left("description", DESCRIPTION_CHARACTERS),
            )
        ):
            listings[row[0]].append(row)
        for product_id in sorted(listings):
            yield _text(product_id, listings[product_id], variants, skus, specs)


def _variants(product_ids: Sequence[int]) -> tuple[dict[int, list[_Variant]], dict[int, list[str]]]:
    """By listing: the published offers that have words of their own, and the SKUs of all."""
    variants, skus = defaultdict(list), defaultdict(list)
    offers = Offer.objects.filter(_among("listing__product", product_ids), unlisted="")
    for listing_id, sku, title, barcode, options, condition, *terms in offers.values_list(
        *("listing", "sku", "title", "barcode", _as_text("options"), "condition"),
        *("in_stock", "price", "shop__is_away"),
    ):
        skus[listing_id].append(sku)
        if title or barcode or options != "{}" or condition != "new":
            in_stock, price, is_away = terms
            own = title, barcode, dict(_pairs(options)), condition
            variants[listing_id].append(_Variant(*own, in_stock, bool(price) and not is_away))
    return variants, skus


def _text(
    product_id: int,
    listings: Sequence[tuple[Any, ...]],
    variants: Mapping[int, Sequence[_Variant]],
    skus: Mapping[int, Sequence[str]],
    specs: SpecsReader | None,
) -> ProductText:
    _, ids, titles, brands, models, categories, attributes, descriptions = zip(
        *listings, strict=True
    )
    names = [*titles[1:], *brands, *models]
    pairs = [pair for each in attributes for pair in _pairs(each)]
    own = [variant for id_ in ids for variant in variants.get(id_, ())]
    if specs:
        options = sorted(offered_options([each for each in own if each.is_for_sale]))
        specs.read(product_id, [*((BRAND_NAME, brand) for brand in brands), *pairs, *options])
    for each in own:
        names += each.title, each.barcode
        pairs += each.options.items()
    return ProductText(
        product_id,
        title=titles[0],
        other_names=_joined(names),
        category=_joined(categories),
        attributes=_joined([f"{name} {value}" for name, value in pairs]),
        description=_joined(descriptions),
        skus=[sku for id_ in ids for sku in skus.get(id_, ())],
    )


def _among(field: str, ascending: Sequence[int]) -> Q:
    """An import's ids come in unbroken runs, and a range is far cheaper to ask for than a list."""
    if ascending[-1] - ascending[0] == len(ascending) - 1:
        return Q(**{f"{field}__gte": ascending[0], f"{field}__lte": ascending[-1]})
    return Q(**{f"{field}__in": ascending})


def _as_text(json_field: str) -> Cast:
    """Most are empty, and need no decoding."""
    return Cast(json_field, TextField())


def _pairs(json_object: str) -> Iterable[tuple[str, str]]:
    return () if json_object == "{}" else json.loads(json_object).items()


def _joined(texts: Sequence[str]) -> str:
    return texts[0] if len(texts) == 1 else " ; ".join(dict.fromkeys(filter(None, texts)))
