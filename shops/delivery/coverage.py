"""Which shops deliver to a place. Each process reads the rules again only when they change."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from core.store import current_store
from shops.delivery.zones import Destination, Zone
from shops.models import Shop

_RULE = ("is_pickup", "countries", "towns", "postcodes")


class Coverage:
    """A shop is given the benefit of the doubt: if it states no delivery, or needs an address."""

    def __init__(self, shops: "ShopZones", place: Destination) -> None:
        self._shops, self._place = shops, place
        self._known: dict[int, bool] = {}

    def reaches(self, shop_id: int) -> bool:
        if shop_id not in self._known:
            zones = self._shops.zones.get(shop_id)
            self._known[shop_id] = zones is None or any(map(self._may_fit, zones))
        return self._known[shop_id]

    def reaches_named(self, shop_name: str) -> bool:
        """For cards, which know a shop by its name. Of several with one name, any will do."""
        ids: Sequence[int] = self._shops.ids.get(shop_name, ())
        return not ids or any(map(self.reaches, ids))

    def _may_fit(self, zone: Zone) -> bool:
        place = self._place
        if (zone.towns and not place.town) or (zone.postcodes and not place.postcode):
            zone = Zone(zone.countries)
        return zone.fit(place) is not None


class ShopZones:
    def __init__(self, rows: Any) -> None:
        self.ids: dict[str, list[int]] = defaultdict(list)
        self.zones: dict[int, list[Zone]] = {}  # of the shops that have rules, less pick-ups
        for id_, name, is_pickup, *zone in rows:
            if id_ not in self.zones:
                self.ids[name].append(id_)
            if is_pickup is not None:
                self.zones.setdefault(id_, []).extend([] if is_pickup else [Zone(*zone)])
        self.coverage = lru_cache(maxsize=100)(lambda place: Coverage(self, place))


def coverage_of(place: Destination) -> Coverage:
    return _shops(current_store.get().shops_changed).coverage(place)


@lru_cache(maxsize=1)
def _shops(_changed: datetime) -> ShopZones:
    approved = Shop.objects.filter(status=Shop.Status.APPROVED)
    return ShopZones(approved.values_list("id", "name", *(f"delivery_rules__{e}" for e in _RULE)))
