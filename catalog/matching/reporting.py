"""The seller's page for reporting a wrong match."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext

from accounts.access import signed_in_user
from catalog.matching.decisions import MAX_NOTE_LENGTH, report_match
from catalog.matching.side_by_side import side_by_side
from catalog.models import Listing
from core.errors import RefusalError
from core.sentences import retold
from shops.access import member_required
from shops.models import Shop


@member_required
def report(request: HttpRequest, shop: Shop, listing_id: int) -> HttpResponse:
    listing = get_object_or_404(Listing, shop=shop, id=listing_id)
    error = ""
    if request.method == "POST":
        try:
            report_match(listing, request.POST.get("note", ""), signed_in_user(request))
        except RefusalError as refusal:
            error = str(refusal)
        else:
            messages.success(request, gettext("Thank you. The operator will look at it."))
            return redirect(request.path)
    others = Listing.objects.public().filter(product=listing.product_id).exclude(id=listing.id)
    (sides,) = side_by_side([[listing.id, *others.values_list("id", flat=True)]])
    if latest := listing.match_reports.order_by("id").last():
        latest.outcome = retold(latest.outcome)
    context = {
        "shop": shop,
        "sides": sides,
        "report": latest,
        "error": error,
        "max_length": MAX_NOTE_LENGTH,
    }
    return render(request, "seller/report_match.html", context)


urlpatterns = [path("products/<int:listing_id>/wrong-match/", report, name="seller-report-match")]
