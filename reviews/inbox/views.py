"""A shop's inbox, for its owners and staff."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from core.errors import RefusalError
from orders.access import parts_of
from reviews.aspects.names import ASPECT_NAMES
from reviews.inbox import answering
from reviews.inbox.alerts.showing import dismiss_alert, evidence, open_alerts
from reviews.inbox.asking import FiltersSerializer
from reviews.inbox.finding import Filters, Found, Kind, Show
from reviews.inbox.items import Item, load_items
from reviews.models import Review
from shops.access import member_required
from shops.models import Shop

PAGE_SIZE = 20
_MOST_ALERTS = 3  # the next ones show as these are dismissed
_UNDO = "inbox_undo"
_SHOWS = {
    Show.WAITING: pgettext_lazy("inbox", "Waiting"),
    Show.ANSWERED: pgettext_lazy("inbox", "Answered"),
    Show.ALL: pgettext_lazy("inbox", "All"),
}
_KINDS = {
    Kind.MESSAGE: pgettext_lazy("inbox", "Order messages"),
    Kind.REVIEW: pgettext_lazy("inbox", "Reviews"),
}


@never_cache
@member_required
@require_safe
def inbox(request: HttpRequest, shop: Shop) -> HttpResponse:
    filters = _filters(request)
    found: Any = Found(shop, filters)  # it has all that a paginator uses
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    alerts = open_alerts(shop)
    context = {
        "shop": shop,
        "filters": filters,
        "is_narrowed": filters != Filters(filters.show),
        "listing": filters.listing and get_object_or_404(shop.listings, id=filters.listing),
        "shows": _SHOWS,
        "kinds": _KINDS,
        "sentiments": {each.name.lower(): each.label for each in Review.Sentiment},
        "aspects": {each.name.lower(): name for each, name in ASPECT_NAMES.items()},
        "page": page,
        "items": load_items(shop, list(page)),
        "alerts": [(each, evidence(each)) for each in alerts[:_MOST_ALERTS]],
        "more_alerts": alerts[_MOST_ALERTS:].count(),
        "undo_path": request.session.pop(_UNDO, ""),
    }
    return render(request, "seller/inbox/list.html", context)


@never_cache
@member_required
def review(request: HttpRequest, shop: Shop, review_id: int) -> HttpResponse:
    return _item_page(request, answering.item_of(shop, review_id))


@never_cache
@member_required
def message(request: HttpRequest, shop: Shop, number: str) -> HttpResponse:
    get_object_or_404(parts_of(shop), order__number=number)
    try:
        item = answering.item_of(shop, number)
    except Http404:  # the shopper has not written
        return redirect("seller-order", shop.slug, number)
    return _item_page(request, item)


@member_required
@require_POST
def dismiss(request: HttpRequest, shop: Shop, listing_id: int) -> HttpResponse:
    dismiss_alert(get_object_or_404(shop.listings, id=listing_id))
    messages.success(request, _("The alert is dismissed."))
    return _back(request, shop)


def _filters(request: HttpRequest) -> Filters:
    """A value that makes no sense is left out, as a page is no place for an error about it."""
    asked = request.GET.copy()
    checked = FiltersSerializer(data=request.GET)
    for name in () if checked.is_valid() else checked.errors:
        asked.pop(name, None)
    return Filters(**FiltersSerializer().run_validation(asked))


def _item_page(request: HttpRequest, item: Item) -> HttpResponse:
    context: dict[str, object] = {"shop": item.shop, "item": item, "is_alone": True}
    if request.method == "POST":
        try:
            _act(request, item)
        except RefusalError as refusal:
            context |= {"error": str(refusal), "typed": request.POST.get("text", "")}
            context["item"] = answering.item_of(item.shop, item.key)
        else:
            return _back(request, item.shop)
    return render(request, "seller/inbox/one.html", context)


def _act(request: HttpRequest, item: Item) -> None:
    action, seen = request.POST.get("action"), request.POST.get("seen", "")
    if action == "aside":
        answering.set_aside(item, seen)
        request.session[_UNDO] = request.path
    elif action == "back":
        answering.put_back(item)
        messages.success(request, _("It is no longer marked as needing no answer."))
    elif action == "remove":
        answering.remove_reply(item, seen)
        messages.success(request, _("Your reply is removed."))
    else:
        answering.send_answer(item, request.user.pk, request.POST.get("text", ""), seen)
        is_public = item.kind == Kind.REVIEW
        done = _("Your reply is published.") if is_public else _("Your message is sent.")
        messages.success(request, done)


def _back(request: HttpRequest, shop: Shop) -> HttpResponse:
    return redirect(reverse("seller-inbox", args=[shop.slug], query=request.GET))
