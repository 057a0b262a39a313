"""Implicit sentiment: whoever buys a listing again likes it, and whoever returns it does not."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, Max, Min, Q

from activity.models import Event
from catalog.cards import BATCH, catalog_write
from catalog.models import Listing
from core.bulk import among, batches, in_turns, update_rows
from reviews.models import Review
from reviews.totals import refresh_totals
from shops.models import Membership

# Sooner than this, the first one has hardly been tried.
_LEAST_GAP = timedelta(days=3)


class _Verdict(NamedTuple):
    listing_id: int
    user_id: int | None
    is_good: bool


def count_implicit_opinions() -> None:
    counts = Counter((each.listing_id, each.is_good) for each in _unspoken(_verdicts()))
    wanted = {id_: (counts[id_, True], counts[id_, False]) for id_, _ in counts}
    counted = Listing.objects.exclude(repeat_buyers=0, returners=0)
    stored = {row[0]: row[1:] for row in counted.values_list("id", "repeat_buyers", "returners")}
    changed = sorted(id_ for id_ in wanted | stored if wanted.get(id_) != stored.get(id_))
    for batch in in_turns(changed, BATCH):
        with catalog_write():
            rows = ((*wanted.get(id_, (0, 0)), id_) for id_ in batch)
            update_rows(Listing, ("repeat_buyers", "returners"), rows)
            refresh_totals(listing_ids=batch)


def _verdicts() -> list[_Verdict]:
    """One for each shopper and listing at most. Buying two and keeping one says nothing."""
    purchase, sent_back = Q(kind=Event.Kind.PURCHASE), Q(kind=Event.Kind.RETURN)
    rows = (
        Event.every_kind.filter(purchase | sent_back)
        .values_list("listing", "user", "visitor")
        .annotate(
            bought=Count("id", filter=purchase),
            returned=Count("id", filter=sent_back),
            first=Min("time", filter=purchase),
            last=Max("time", filter=purchase),
        )
        .filter(Q(bought__gt=1) | Q(returned__gt=0))
    )
    return [
        _Verdict(listing_id, user_id, bought > returned)
        for listing_id, user_id, _visitor, bought, returned, first, last in rows
        if bought <= returned or (bought - returned > 1 and last - first >= _LEAST_GAP)
    ]


def _unspoken(verdicts: list[_Verdict]) -> Iterator[_Verdict]:
    """A shopper's review speaks for them, and those who work in a shop have no say."""
    sellers = set(Membership.objects.values_list("user", flat=True))
    for batch in batches(sorted(verdicts, key=lambda each: each.user_id or 0), 2000):
        writers = among({each.user_id for each in batch if each.user_id})
        reviews = Review.objects.published().filter(user__in=writers)
        reviewed = set(reviews.values_list("listing", "user"))
        yield from (
            each for each in batch if each[:2] not in reviewed and each.user_id not in sellers
        )
