"""A shopper's say over their history: hiding a product, clearing it all, and turning it off."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from activity.browsing import Noted, moment_of, store_noted
from activity.events import NewEvent, history_write, store_events
from activity.models import Event, Guest
from activity.trail import keep_trail, read_guests_trail, read_trail
from catalog.models import Listing
from core.errors import RefusalError
from core.locales import number

MOST_HIDDEN = 500
MINUTES_CARRIED_OVER = 30
# Longer than an order waits for its payment.
_GUESTS_CLEARING_KEPT = timedelta(days=90)


def hide_product(request: HttpRequest, product_id: int) -> None:
    listings = Listing.objects.filter(product=product_id).order_by("id")
    if not (listing_id := listings.values_list("id", flat=True).first()):
        raise RefusalError(_("This product is no longer in the store."))
    with history_write():
        if not _hidden(request).filter(listing__product=product_id).exists():
            if _hidden(request).count() >= MOST_HIDDEN:
                text = _("The limit of hidden products is %(limit)s. Show some again to make room.")
                raise RefusalError(text % {"limit": number(MOST_HIDDEN)})
            Event.every_kind.create(
                **_owner(request),
                listing_id=listing_id,
                kind=Event.Kind.DISMISS,
                time=timezone.now(),
            )
    keep_trail(request, replace(read_trail(request), has_hidden=True))


def show_products(request: HttpRequest, product_ids: Collection[int] | None = None) -> None:
    """Again: these, or all that are hidden."""
    hidden = _hidden(request)
    (hidden if product_ids is None else hidden.filter(listing__product__in=product_ids)).delete()


def clear_history(request: HttpRequest) -> None:
    """Hidden products stay hidden. The time of clearing keeps out what is still on its way."""
    now, trail = timezone.now(), read_trail(request)
    if isinstance(request.user, User):
        request.user.history_cleared = now
        request.user.save(update_fields=["history_cleared"])
    elif trail.is_new:
        return
    else:
        Guest.objects.update_or_create(visitor=trail.visitor, defaults={"history_cleared": now})
    with history_write():
        Event.every_kind.filter(**_owner(request)).exclude(kind=Event.Kind.DISMISS).delete()
    keep_trail(request, replace(trail, marks=(), unstored=0))


def set_personalisation(request: HttpRequest, *, is_on: bool) -> None:
    if isinstance(request.user, User):
        request.user.personalisation = is_on
        request.user.save(update_fields=["personalisation"])
    elif (trail := read_trail(request)).is_on != is_on:
        Guest.objects.update_or_create(visitor=trail.visitor, defaults={"personalisation": is_on})
        keep_trail(request, replace(trail, is_on=is_on))


def take_over(request: HttpRequest, user: User) -> None:
    """What a guest did in the last minutes goes to the account that they sign in to.

    On a shared browser anything older may be another person's, and so stays the guest's.
    """
    trail, now = read_guests_trail(request), timezone.now()
    if not trail.is_on and user.personalisation is None:
        set_personalisation(request, is_on=False)
    since = now - timedelta(minutes=MINUTES_CARRIED_OVER)
    if trail.has_hidden:  # a choice, which holds with personalisation off too
        hidden = Event.every_kind.filter(visitor=trail.visitor, kind=Event.Kind.DISMISS)
        hidden.filter(time__gt=since).update(user=user, visitor=None)
    if trail.is_new or not trail.is_on or user.personalisation is False:
        return
    since = max(since, user.history_cleared or since)
    recent = Event.every_kind.filter(visitor=trail.visitor, time__gt=since, order="")
    marks = [each for each in trail.marks if moment_of(each) > since]
    if not (marks or recent.exists()):
        return
    # The guest's copies of these marks, which may still be waiting, are then refused.
    Guest.objects.update_or_create(visitor=trail.visitor, defaults={"history_cleared": now})
    with history_write():
        rows = recent.order_by("id").values_list("time", "listing", "kind")
        store_events(NewEvent(user.id, *row) for row in rows)
        recent.delete()
    store_noted([Noted(user.id, None, marks)])
    keep_trail(request, replace(read_trail(request), marks=tuple(marks)))
    older = trail.marks[: len(trail.marks) - len(marks)]
    keep_trail(request, replace(trail, marks=older, unstored=0), as_guest=True)


def forget_old_guests() -> None:
    before = timezone.now() - _GUESTS_CLEARING_KEPT
    is_old = Q(history_cleared__lt=before) | Q(history_cleared=None)
    old = Guest.objects.filter(is_old, personalisation=True)
    if old.exists():  # a DELETE would take the write lock every minute
        old.delete()


def _owner(request: HttpRequest) -> dict[str, int]:
    user_id = request.user.pk
    return {"user_id": user_id} if user_id else {"visitor": read_trail(request).visitor}


def _hidden(request: HttpRequest) -> QuerySet[Event]:
    return Event.every_kind.filter(**_owner(request), kind=Event.Kind.DISMISS)
