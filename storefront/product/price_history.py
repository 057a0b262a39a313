"""The lowest price of some like offers over the past year."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.models import Offer, PriceChange
from core.charts import Step, StepChart, step_chart
from core.compiled import Slot
from core.joint_query import JointQuery, Parts
from core.locales import day, moment
from core.money import store_currency
from storefront.product.offers import ShownOffer

PERIOD = timedelta(days=365)
MOST_OFFERS = 40
MOST_CHANGES = 800  # shared equally between the offers
_CHANGES_LISTED = 10


class ChangeRow(NamedTuple):
    day: str
    price: str


@dataclass(frozen=True)
class PriceHistory:
    summary: str
    basis: str
    chart: StepChart | None  # None if the price has not changed
    latest_changes: list[ChangeRow]


def price_history(alike: Sequence[ShownOffer]) -> PriceHistory | None:
    """`alike` are of one variant and condition. None if none of their prices is on record."""
    # The line ends at a price that this shopper can get, if there is one.
    in_stock = [each for each in alike if each.offer.in_stock]
    delivered = [each for each in in_stock if each.quote.may_deliver]
    counted = sorted(delivered or in_stock or alike, key=lambda each: each.offer.price)
    ids, now = [each.offer.id for each in counted[:MOST_OFFERS]], timezone.now()
    changes = defaultdict(list)
    for id_, time, price, from_sales in _newest_changes.rows(*ids)["changes"]:
        changes[id_].append(Step(time, price or None, from_sales))
    steps = lowest_prices(changes, _known_since(changes.values(), len(ids), now))
    if not steps:
        return None
    if len(counted) > MOST_OFFERS:
        basis = _("The lowest price before delivery, among the offers that are cheapest today.")
    elif 0 < len(delivered) < len(in_stock):
        basis = _("The lowest price before delivery, without shops that do not deliver to you.")
    elif 0 < len(in_stock) < len(alike):
        basis = _("The lowest price before delivery, among the offers that are in stock today.")
    else:
        basis = _("The lowest price before delivery.")
    if delivered:
        today = ""
    elif in_stock:
        today = _("Now %(now)s, from a shop that does not deliver to you.")
    else:
        today = _("Out of stock. The last price was %(now)s.")
    return _described(steps, max(now, steps[-1].time), basis, today)


def lowest_prices(changes: Mapping[int, Sequence[Step]], since: datetime) -> list[Step]:
    """From each offer's own prices, a step for each time that the lowest of them changed."""
    in_order = sorted(
        ((step, id_) for id_, its in changes.items() for step in its), key=lambda each: each[0].time
    )
    prices: dict[int, tuple[int, bool]] = {}
    steps: list[Step] = []
    for time, at_once in groupby(in_order, key=lambda each: max(each[0].time, since)):
        for step, id_ in at_once:
            if step.value is None:
                prices.pop(id_, None)
            else:
                prices[id_] = step.value, step.is_estimate
        lowest = Step(time, *min(prices.values())) if prices else Step(time, None)
        before = steps[-1] if steps else Step(time, None)
        if lowest[1:] != before[1:]:
            steps.append(lowest)
    return steps


def _sources(*offers: Slot) -> Parts:
    """Each offer's newest changes are one short range of the index, however many it has."""
    times = PriceChange.objects.filter(offer=OuterRef("id")).values("time")
    share = MOST_CHANGES // len(offers)
    oldest_wanted = Coalesce(
        Subquery(times.order_by("-time")[share - 1 : share]), Subquery(times.order_by("time")[:1])
    )
    rows = Offer.objects.filter(id__in=offers, price_changes__time__gte=oldest_wanted)
    fields = ("time", "price", "from_sales")
    return {"changes": rows.values_list("id", *(f"price_changes__{name}" for name in fields))}


_newest_changes = JointQuery(_sources)


def _known_since(changes: Iterable[Sequence[Step]], offers: int, now: datetime) -> datetime:
    """Before the oldest change read of an offer that has more, its price is not known."""
    cut_short = (its for its in changes if len(its) == MOST_CHANGES // offers)
    return max([now - PERIOD, *(min(step.time for step in its) for its in cut_short)])


def _described(steps: Sequence[Step], now: datetime, basis: str, today: str) -> PriceHistory:
    """`today` is the sentence about the last price, unless the shopper can simply pay it."""
    money = store_currency().display
    priced = [step for step in reversed(steps) if step.value]
    lowest, highest = (pick(priced, key=lambda step: step.value or 0) for pick in (min, max))
    words = {
        "now": money(priced[0].value or 0),
        "start": day(steps[0].time),
        "lowest": money(lowest.value or 0),
        "highest": money(highest.value or 0),
        "lowest_day": day(lowest.time),
        "highest_day": day(highest.time),
    }
    is_inferred = any(step.is_estimate for step in steps)
    if lowest.value == highest.value:
        if is_inferred:
            basis += " " + _("Early prices are inferred from past sales, and may not be exact.")
        summary = today or _("%(lowest)s, unchanged since %(start)s.")
        return PriceHistory(summary % words, basis, None, [])
    if is_inferred:
        basis += " " + _("The dashed line is inferred from past sales, and may not be exact.")
    extremes = _(
        "Since %(start)s, the lowest was %(lowest)s (%(lowest_day)s)"
        " and the highest %(highest)s (%(highest_day)s)."
    )
    today = today or _("Now %(now)s.")
    label = moment if now - steps[0].time < timedelta(days=2) else day
    return PriceHistory(
        summary=f"{today} {extremes}" % words,
        basis=basis,
        chart=step_chart(steps, now, value_label=money, time_label=label),
        latest_changes=[
            ChangeRow(label(step.time), _price_text(step))
            for step in reversed(steps[-_CHANGES_LISTED:])
        ],
    )


def _price_text(step: Step) -> str:
    if step.value is None:
        return _("Not for sale")
    price = store_currency().display(step.value)
    return _("%(price)s (inferred)") % {"price": price} if step.is_estimate else price
