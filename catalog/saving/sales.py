"""A sale price holds only within its dates, and only below the regular price."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from django.utils import timezone


class Sale(NamedTuple):
    """What a record gives as an offer's `sale`. Its `price`, if any, is then the regular one."""

    price: int | None  # None says that there is no sale
    starts: datetime | None = None
    ends: datetime | None = None


def with_sale_settled(given: Mapping[str, Any], stored: Mapping[str, Any]) -> dict[str, Any]:
    """The given fields, with the sale as today's prices and the changes that are still to come."""
    fields = dict(given)
    sale: Sale = fields.pop("sale")
    regular = fields.get("price", stored["list_price"] or stored["price"])
    if regular is None:
        return fields if sale.starts or sale.ends else {"price": sale.price, **fields}
    terms = _terms(regular, sale)
    return fields | terms | {"list_price": terms["list_price"] or fields.get("list_price")}


def _terms(regular: int, sale: Sale) -> dict[str, Any]:
    now, (price, starts, ends) = timezone.now(), sale
    if not price or price >= regular or (ends and ends <= max(now, starts or now)):
        return {"price": regular, "list_price": None, "planned_prices": []}
    end = [[ends.astimezone(UTC).isoformat(), regular, None]] if ends else []
    if starts and starts > now:
        start = [starts.astimezone(UTC).isoformat(), price, regular]
        return {"price": regular, "list_price": None, "planned_prices": [start, *end]}
    return {"price": price, "list_price": regular, "planned_prices": end}
