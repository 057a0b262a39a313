from collections.abc import Iterator, Sequence

from core.money import store_currency
from shops.models import Shop

_COLUMNS = {
    "sku": "sku",
    "title": "listing__title",
    "price": "price",
    "stock": "stock",
    "cost": "cost",
    "list_price": "list_price",
    "brand": "listing__brand",
    "category": "listing__category_path",
    "description": "listing__description",
    "barcode": "barcode",
    "model": "listing__model",
    "condition": "condition",
    "manufactured": "manufactured",
    "warranty": "warranty",
    "image": "listing__images",
    "product_id": "listing__product",
}
_MONEY = [at for at, name in enumerate(_COLUMNS) if name in ("price", "cost", "list_price")]


def catalog_table(shop: Shop) -> Iterator[Sequence[object]]:
    """The shop's catalog in the plain format, which imports again with no change."""
    currency = store_currency()
    headings: dict[str, str] = {}
    for attributes in shop.listings.order_by("id").values_list("attributes", flat=True).iterator():
        for name in attributes:
            headings.setdefault(name.casefold(), name)
    yield [*_COLUMNS, *headings.values()]
    offers = shop.offers.order_by("id").values_list(*_COLUMNS.values(), "listing__attributes")
    for *row, attributes in offers.iterator():
        for at in _MONEY:
            row[at] = None if row[at] is None else currency.plain(row[at])
        row[-2] = ", ".join(row[-2])
        values = {name.casefold(): value for name, value in attributes.items()}
        yield [*row, *map(values.get, headings)]
