from collections.abc import Iterator, Sequence

from core.money import store_currency
from pricing.suggestions import suggest_prices
from shops.models import Shop


def prices_table(shop: Shop) -> Iterator[Sequence[object]]:
    plain = store_currency().plain
    yield "sku", "price", "suggested_price", "reason"
    for each in suggest_prices(shop):
        yield each.sku, plain(each.price), plain(each.suggested_price), each.reason
