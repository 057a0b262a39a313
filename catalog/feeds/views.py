from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_POST

from catalog.feeds import health, schedule
from catalog.models import Feed
from core.errors import RefusalError
from core.fetching.client import MAX_ADDRESS_LENGTH, check_address
from shops.access import owner_required
from shops.models import Shop


class ScheduleForm(forms.Form):
    hours = forms.TypedChoiceField(
        choices=Feed.Every.choices,
        coerce=int,
        initial=Feed.Every.DAY,
        label=gettext_lazy("How often"),
    )


class FeedForm(ScheduleForm):
    address = forms.CharField(
        max_length=MAX_ADDRESS_LENGTH,
        label=gettext_lazy("Feed address"),
        widget=forms.URLInput({"placeholder": "https://"}),
    )
    unlist_missing = forms.BooleanField(
        required=False, label=gettext_lazy("Hide offers that leave the feed")
    )
    field_order = ["address"]


@owner_required
def feeds(request: HttpRequest, shop: Shop) -> HttpResponse:
    form = FeedForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            check_address(form.cleaned_data["address"])
            first_run = schedule.add_feed(shop, **form.cleaned_data)
        except RefusalError as refusal:
            form.add_error("address", str(refusal))
        else:
            return redirect("seller-upload", shop.slug, first_run.id)
    context = {
        "shop": shop,
        "form": form,
        "feeds": [_shown(feed) for feed in shop.feeds.order_by("id")],
        "failures_before_alert": health.FAILURES_BEFORE_ALERT,
        "days_before_pause": health.PAUSE_AFTER.days,
    }
    return render(request, "seller/uploads/feeds.html", context)


def _shown(feed: Feed) -> dict[str, Any]:
    return {
        "feed": feed,
        "name": schedule.feed_name(feed),
        "runs": feed.uploads.select_related("job").defer("layout").order_by("-id")[:5],
        "form": ScheduleForm(initial={"hours": feed.hours}, auto_id=f"feed_{feed.id}_%s"),
    }


@owner_required
@require_POST
def change_feed(request: HttpRequest, shop: Shop, feed_id: int) -> HttpResponse:
    feed, action = get_object_or_404(shop.feeds, id=feed_id), request.POST.get("action")
    try:
        if action == "run":
            return redirect("seller-upload", shop.slug, schedule.run_feed(feed).id)
        if action == "remove":
            schedule.remove_feed(feed)
            messages.success(request, gettext("The feed is removed. Its offers stay in the store."))
        elif (form := ScheduleForm(request.POST)).is_valid():
            schedule.reschedule_feed(feed, form.cleaned_data["hours"])
            messages.success(request, gettext("The schedule is saved."))
    except RefusalError as refusal:
        messages.error(request, str(refusal))
    return redirect("seller-feeds", shop.slug)
