"""Reads the catalog into what the index and the shelf are built from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Max

from catalog.models import CatalogChange, Listing, Product
from core.bulk import batches
from search.index import ProductText
from search.shelf import FIELDS

_BATCH = 2000


def latest_change() -> int:
    latest: int | None = CatalogChange.objects.aggregate(id=Max("id"))["id"]
    return latest or 0


def public_product_ids() -> list[int]:
    return list(Product.objects.exclude(title="").order_by("id").values_list("id", flat=True))


def shelf_rows(product_ids: Iterable[int]) -> Iterator[tuple[Any, ...]]:
    for batch in batches(product_ids, _BATCH):
        yield from Product.objects.filter(id__in=batch).values_list("id", *FIELDS)


def product_texts(product_ids: Iterable[int]) -> Iterator[ProductText]:
    """A product is found by the words of any approved shop that lists it."""
    fields = ("title", "brand", "model", "category_path", "attributes", "description")
    for batch in batches(product_ids, _BATCH):
        listings = defaultdict(list)
        rows = Listing.objects.public().filter(product__in=batch)
        for product_id, *values in rows.values_list("product", *fields, "offers__barcode"):
            listings[product_id].append(values)
        for product_id in sorted(listings):
            titles, brands, models, categories, attributes, descriptions, barcodes = zip(
                *listings[product_id], strict=True
            )
            yield ProductText(
                product_id,
                title=titles[0],
                other_names=_joined((*titles[1:], *brands, *models, *barcodes)),
                category=_joined(categories),
                attributes=_joined(f"{k} {v}" for each in attributes for k, v in each.items()),
                description=_joined(descriptions),
            )


def _joined(texts: Iterable[str]) -> str:
    return " ; ".join(dict.fromkeys(filter(None, texts)))
