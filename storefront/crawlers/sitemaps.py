"""The addresses that crawlers should know, in parts. Each is a range of ids, and so cheap."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from django.urls import reverse

from catalog.models import Product
from search.live import live_catalog
from storefront.cards import product_url
from storefront.departments import category_url
from storefront.sellers import sellers

IDS_A_PART = 2000
_PAGES = ("home", "departments", "shops", "ranking")


class _Kind(NamedTuple):
    ids: Callable[[], Iterable[int]]
    addresses: Callable[[range], list[str]]


def parts() -> list[tuple[str, int]]:
    """The kind and the number of each part that has an address."""
    return [(name, number) for name, kind in _KINDS.items() for number in _numbers(kind)]


def addresses(name: str, number: int) -> list[str]:
    """Empty if there is no such part."""
    if name not in _KINDS or number not in _numbers(_KINDS[name]):
        return []
    return _KINDS[name].addresses(range((number - 1) * IDS_A_PART, number * IDS_A_PART))


def _numbers(kind: _Kind) -> list[int]:
    counts = np.bincount(np.asarray(kind.ids(), np.int64) // IDS_A_PART)
    return [int(at) + 1 for at in np.flatnonzero(counts)]


def _products(ids: range) -> list[str]:
    for_sale = Product.objects.filter(id__gte=ids.start, id__lt=ids.stop, price__gt=0)
    return [product_url(*row) for row in for_sale.order_by("id").values_list("id", "title")]


def _categories(ids: range) -> list[str]:
    branches = live_catalog.get().shelf.tree.branches.values()
    return [category_url(each) for each in branches if each.id in ids]


def _shops(ids: range) -> list[str]:
    return [reverse("shop", args=[shop.slug]) for shop in sellers.get() if shop.id in ids]


_KINDS = {
    "pages": _Kind(lambda: [0], lambda ids: [reverse(name) for name in _PAGES]),
    "categories": _Kind(lambda: list(live_catalog.get().shelf.tree.branches), _categories),
    "shops": _Kind(lambda: [shop.id for shop in sellers.get()], _shops),
    "products": _Kind(lambda: live_catalog.get().shelf.listed_ids, _products),
}
