"""Which format a header belongs to."""

from collections.abc import Sequence

from catalog.importing.formats.base import ENOUGH_SIGNS, Format
from catalog.importing.formats.google import Google
from catalog.importing.formats.magento import Magento
from catalog.importing.formats.plain import Plain
from catalog.importing.formats.prestashop import PrestaShop
from catalog.importing.formats.shopify import Shopify
from catalog.importing.formats.woocommerce import WooCommerce
from core.tables.header import heading_key

FORMATS: dict[str, type[Format]] = {
    each.name: each for each in (Plain, Shopify, WooCommerce, Magento, PrestaShop, Google)
}


def detect_format(headings: Sequence[str]) -> type[Format]:
    keys = set(map(heading_key, headings))
    if Plain.signs() <= keys:
        return Plain
    fits = {each: each().fit(headings) for each in FORMATS.values() if each is not Plain}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] >= ENOUGH_SIGNS else Plain
