"""Tells the recommender what was bought and sent back, and takes it back if that falls through."""

import secrets
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from activity.events import NewEvent, store_events
from activity.models import Event
from core.compiled import CompiledQuery
from orders.models import Line, Order, Part, Return

_listings = CompiledQuery(
    lambda order: Line.objects.filter(part__order=order).values_list("offer__listing")
)


def note_purchases(order: Order, time: datetime) -> None:
    visitor = None if order.user_id else order.visitor or secrets.randbits(62)
    purchases = (
        NewEvent(order.user_id, time, listing_id, Event.Kind.PURCHASE, order.number, visitor)
        for (listing_id,) in dict.fromkeys(_listings.rows(order.id))
    )
    store_events(purchases, begun=order.created)


def forget_purchases(part: Part) -> None:
    """Of the listings of which the shopper never got a unit."""
    lines = list(part.lines.select_related("offer"))
    has_arrived = part.status == Part.Status.DELIVERED
    got = {each.offer.listing_id for each in lines if each.kept or (has_arrived and each.returned)}
    lost = {each.offer.listing_id for each in lines} - got
    events = _purchases(part)
    if not got:  # an import may have moved an offer off the listing that it was bought on
        lost = set(events.values_list("listing", flat=True))
    events.filter(listing__in=lost).delete()
    if has_arrived:
        note_returns(part)


def note_returns(part: Part) -> None:
    """Of what came back, or was asked to and not withdrawn: the shopper did not want it."""
    if not (bought := dict(_purchases(part).values_list("listing", "visitor"))):
        return  # its history is cleared, or was not kept
    asked = part.returns.exclude(state=Return.State.WITHDRAWN).values_list("units", flat=True)
    asked_lines = {line_id for units in asked for line_id, _count in units}
    lines = part.lines.values_list("id", "offer__listing", "returned")
    unwanted = {listing for id_, listing, returned in lines if returned or id_ in asked_lines}
    user_id, number, kind = part.order.user_id, part.order.number, Event.Kind.RETURN
    noted = Event.every_kind.filter(user=user_id, kind=kind, order=number, listing__in=bought)
    noted.exclude(listing__in=unwanted).delete()
    new = (unwanted & bought.keys()) - set(noted.values_list("listing", flat=True))
    now = timezone.now()
    store_events(NewEvent(user_id, now, id_, kind, number, bought[id_]) for id_ in sorted(new))


def _purchases(part: Part) -> QuerySet[Event]:
    assert part.confirmed
    return Event.objects.filter(
        user=part.order.user_id,
        kind=Event.Kind.PURCHASE,
        time=part.confirmed,
        order=part.order.number,
        listing__shop=part.shop_id,
    )
