"""The operator's search of every shop's listings, to take one down or restore it."""

from typing import NamedTuple

from django.contrib import messages
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import admin_required
from catalog.editing import takedowns
from catalog.editing.finding import find_listings, window
from catalog.models import Listing, Offer
from core.errors import RefusalError
from shops.models import Shop


class ListingRow(NamedTuple):
    listing: Listing
    offer_count: int = 0
    lowest_price: int | None = None


@admin_required
def listings(request: HttpRequest) -> HttpResponse:
    slug = request.GET.get("shop", "").replace("\0", " ")
    shop = get_object_or_404(Shop, slug=slug) if slug else None
    found = find_listings(request.GET.get("q", ""), shop, taken_down="down" in request.GET)
    page = window(found, request.GET)
    offers = Offer.objects.filter(listing__in=page.rows).values_list("listing")
    totals = {id_: rest for id_, *rest in offers.annotate(Count("id"), Min("price"))}
    rows = [ListingRow(listing, *totals.get(listing.id, ())) for listing in page.rows]
    return render(request, "dashboard/listings.html", {"shop": shop, "page": page, "rows": rows})


@admin_required
@require_POST
def take_down(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = get_object_or_404(Listing, id=listing_id)
    try:
        takedowns.take_down(listing.id, request.POST.get("reason", ""))
    except RefusalError as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, _("Took down %(title)s.") % {"title": listing.title})
    return redirect(reverse("dashboard-listings", query=request.GET))


@admin_required
@require_POST
def restore(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = get_object_or_404(Listing, id=listing_id)
    takedowns.restore_listing(listing.id)
    messages.success(request, _("Restored %(title)s.") % {"title": listing.title})
    return redirect(reverse("dashboard-listings", query=request.GET))


urlpatterns = [
    path("", listings, name="dashboard-listings"),
    path("<int:listing_id>/take-down/", take_down, name="dashboard-take-down"),
    path("<int:listing_id>/restore/", restore, name="dashboard-restore-listing"),
]
