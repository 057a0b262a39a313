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
    id: int
    sku: str
    title: str
    barcode: str
    condition: str
    in_stock: bool
    price: int | None
    is_away: bool
    options: dict[str, str]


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
        listings, variants = defaultdict(list), _variants(batch)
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
            yield _text(product_id, listings[product_id], variants, specs)


def _variants(product_ids: Sequence[int]) -> dict[int, list[_Variant]]:
    """The published offers, by listing."""
    variants = defaultdict(list)
    offers = Offer.objects.filter(_among("listing__product", product_ids), unlisted="")
    for listing_id, *own, options in offers.values_list(
        *("listing", "id", "sku", "title", "barcode", "condition", "in_stock", "price"),
        *("shop__is_away", _as_text("options")),
    ):
        variants[listing_id].append(_Variant._make([*own, dict(_pairs(options))]))
    return variants


def _text(
    product_id: int,
    listings: Sequence[tuple[Any, ...]],
    variants: Mapping[int, Sequence[_Variant]],
    specs: SpecsReader | None,
) -> ProductText:
    _, ids, titles, brands, models, categories, attributes, descriptions = zip(
        *listings, strict=True
    )
    names = [*titles[1:], *brands, *models]
    pairs = [pair for each in attributes for pair in _pairs(each)]
    own = [variant for id_ in ids for variant in variants.get(id_, ())]
    if specs:
        options = sorted(offered_options([each for each in own if each.price and not each.is_away]))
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
        skus=[each.sku for each in own],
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
