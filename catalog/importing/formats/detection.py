"""Which format a header belongs to."""

from collections.abc import Sequence

from catalog.importing.formats.base import Format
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
# Any list may happen to have one of a platform's headings.
_ENOUGH_SIGNS = 2


def detect_format(headings: Sequence[str]) -> type[Format]:
    keys = set(map(heading_key, headings))
    if Plain.signs() <= keys:
        return Plain
    best = max(FORMATS.values(), key=lambda each: len(each.signs() & keys))
    return best if len(best.signs() & keys) >= _ENOUGH_SIGNS else Plain
