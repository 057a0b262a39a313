"""A feed's unchanged value overwrites nothing: not sold stock, nor a price edited since."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from catalog.models import FedValues, Feed
from catalog.saving.states import OfferState, Target
from core.bulk import among, insert_rows

# A sale's price, former price and dates only make sense together.
_PRICING = ("price", "list_price", "sale")

_Digests = dict[str, int]


class FeedMemory:
    """Takes out of a batch's records whatever the feed also said last time."""

    def __init__(self, feed: Feed | None, targets: Sequence[Target]) -> None:
        self._feed_id = feed.id if feed else None
        self._news: dict[OfferState, _Digests] = {}
        if feed:
            ids = [pair.offer.id for target in targets for pair in target.pairs if pair.offer.id]
            stored = dict(feed.values.filter(offer__in=among(ids)).values_list("offer", "digests"))
            for target in targets:
                self._drop_unchanged(target, stored)

    def _drop_unchanged(self, target: Target, stored: Mapping[int, _Digests]) -> None:
        record = target.record
        of_product = {**record.fields, "attributes": record.attributes, "status": record.unlisted}
        shared = {f"product {name}": _digest(value) for name, value in of_product.items()}
        unchanged: set[str] = set()
        for given, offer, _ in target.pairs:
            pricing = _digest([given.fields.get(name) for name in _PRICING])
            own = {n: pricing if n in _PRICING else _digest(v) for n, v in given.fields.items()}
            now, before = shared | own, stored.get(offer.id or 0, {})
            if now != before:
                self._news[offer] = now
            same = {name for name, digest in now.items() if before.get(name) == digest}
            if "stock" not in same and given.fields.get("availability"):
                same.discard("availability")  # or a new count would pass for a restocking
            given.fields = {name: v for name, v in given.fields.items() if name not in same}
            unchanged |= same
        record.fields = {n: v for n, v in record.fields.items() if f"product {n}" not in unchanged}
        if "product attributes" in unchanged:
            record.attributes = {}
        if "product status" in unchanged:
            record.unlisted = None

    def has_news_of(self, target: Target) -> bool:
        return any(pair.offer in self._news for pair in target.pairs)

    def store(self) -> None:
        """Call in the transaction that wrote the batch."""
        rows = ((self._feed_id, offer.id, digests) for offer, digests in self._news.items())
        insert_rows(
            FedValues, ("feed", "offer", "digests"), rows, unique=("feed", "offer"), replace=True
        )


def _digest(value: Any) -> int:
    return zlib.crc32(repr(value).encode())
