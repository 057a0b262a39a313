"""Tells the apps above when something that shoppers see of a shop has changed."""

from collections.abc import Callable

from core.store import mark_shops_changed
from shops.models import Shop

# Is handed the shop, and whether it was its status that changed.
Listener = Callable[[Shop, bool], None]

_listeners: list[Listener] = []


def on_shop_changed(listener: Listener) -> None:
    _listeners.append(listener)


def announce_change(shop: Shop, *, of_status: bool = False) -> None:
    """Call outside any transaction."""
    mark_shops_changed()
    for listener in _listeners:
        listener(shop, of_status)
