"""The operator's review of matches: doubtful pairs, sellers' reports, merges and partings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from accounts.access import admin_required, signed_in_user
from catalog.editing.finding import find_listings, search_words, whole_number
from catalog.matching import decisions
from catalog.matching.loading import fingerprint, load_profiles
from catalog.matching.queue import doubtful_matches, open_reports
from catalog.matching.side_by_side import Side, side_by_side
from catalog.models import Basis, Listing, Match, Merge, Product
from core.addresses import way_back
from core.errors import RefusalError

PAGE_SIZE = 20


class PairRow(NamedTuple):
    match: Match
    sides: list[Side]
    # Names the two as they were shown, so that a later edit is not confirmed unseen.
    token: str


@admin_required
def queue(request: HttpRequest) -> HttpResponse:
    return _pairs(request, "queue", doubtful_matches())


@admin_required
def kept_apart(request: HttpRequest) -> HttpResponse:
    rejected = Match.objects.filter(state=Match.State.REJECTED).order_by("-time", "-id")
    return _pairs(request, "apart", rejected)


@admin_required
def merges(request: HttpRequest) -> HttpResponse:
    found = _searched(request, Merge.objects.order_by("-id"), "listing", "partner")
    if request.GET.get("by") in Basis.values:
        found = found.filter(basis=request.GET["by"])
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    sides = side_by_side([(merge.partner_id, merge.listing_id) for merge in page])
    rows = list(zip(page, sides, strict=True))
    return _render(request, "merges", page=page, rows=rows, bases=Basis.choices)


@admin_required
def reports(request: HttpRequest) -> HttpResponse:
    found = open_reports().select_related("listing__shop")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    sides = side_by_side(_listings_of([report.listing.product_id for report in page]))
    return _render(request, "reports", page=page, rows=list(zip(page, sides, strict=True)))


@admin_required
def shared_page(request: HttpRequest, product_id: int) -> HttpResponse:
    product = get_object_or_404(Product, id=product_id)
    (ids,) = _listings_of([product.id])
    return _render(request, "page", product=product, sides=side_by_side([ids])[0] if ids else [])


@admin_required
@require_POST
def decide(request: HttpRequest) -> HttpResponse:
    """One pair by its own button, or all that are ticked."""
    same, different = request.POST.getlist("same"), request.POST.getlist("different")
    ticked = request.POST.getlist("ticked")[:PAGE_SIZE]
    same += ticked * (request.POST.get("all") == "same")
    different += ticked * (request.POST.get("all") == "different")
    user, merged, parted = signed_in_user(request), 0, 0
    for token in same:
        merged += _tried(request, decisions.confirm_match, *_read_token(token), user)
    for token in different:
        parted += _tried(request, decisions.reject_match, _read_token(token)[0], user)
    if merged:
        done = ngettext("Merged %(number)s pair.", "Merged %(number)s pairs.", merged)
        messages.success(request, done % {"number": merged})
    if parted:
        done = ngettext("Kept apart %(number)s pair.", "Kept apart %(number)s pairs.", parted)
        messages.success(request, done % {"number": parted})
    if not same and not different:
        messages.error(request, _("Tick the pairs first."))
    return _back(request)


@admin_required
@require_POST
def undo(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = get_object_or_404(Listing, id=listing_id)
    if _tried(request, decisions.undo_merge, listing.id, signed_in_user(request)):
        messages.success(
            request,
            _("Took %(title)s off the page. Uploads will not undo this.")
            % {"title": listing.title},
        )
    return _back(request)


@admin_required
@require_POST
def reword(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = get_object_or_404(Listing, id=listing_id)
    if _tried(request, decisions.word_page_from, listing.id):
        messages.success(
            request,
            _("The page now has the words and pictures of %(shop)s.") % {"shop": listing.shop.name},
        )
    return _back(request)


@admin_required
@require_POST
def close_report(request: HttpRequest, report_id: int) -> HttpResponse:
    decisions.close_report(report_id)
    messages.success(request, _("Closed the report."))
    return _back(request)


def _read_token(token: str) -> tuple[tuple[int, int], str]:
    older, newer, seen = [*token.split("-", 2), "", ""][:3]
    return (whole_number(older) or 0, whole_number(newer) or 0), seen


def _pairs(request: HttpRequest, name: str, matches: QuerySet[Match]) -> HttpResponse:
    found = _searched(request, matches, "older", "newer")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    pairs = [(match.older_id, match.newer_id) for match in page]
    profiles = load_profiles({id_ for pair in pairs for id_ in pair})
    rows = []
    for match, pair, sides in zip(page, pairs, side_by_side(pairs), strict=True):
        are_public = profiles.keys() >= set(pair)
        seen = fingerprint(profiles[pair[0]], profiles[pair[1]]) if are_public else ""
        rows.append(PairRow(match, sides, f"{pair[0]}-{pair[1]}-{seen}"))
    return _render(request, name, page=page, rows=rows)


def _searched(request: HttpRequest, rows: QuerySet[Any], one: str, other: str) -> QuerySet[Any]:
    query = request.GET.get("q", "")
    if not search_words(query):
        return rows
    found = find_listings(query, None, taken_down=False).values("id")
    return rows.filter(Q((f"{one}__in", found)) | Q((f"{other}__in", found)))


def _listings_of(product_ids: Sequence[int | None]) -> list[list[int]]:
    listings = defaultdict(list)
    rows: Iterable[tuple[int | None, int]] = (
        Listing.objects.public().filter(product__in=product_ids).values_list("product", "id")
    )
    for product_id, id_ in rows:
        listings[product_id].append(id_)
    return [listings[product_id] for product_id in product_ids]


def _render(request: HttpRequest, name: str, **context: object) -> HttpResponse:
    context |= {"view": name, "report_count": open_reports().count()}
    return render(request, f"dashboard/matches/{name}.html", context)


def _tried(request: HttpRequest, decision: Callable[..., None], *arguments: object) -> bool:
    try:
        decision(*arguments)
    except RefusalError as refusal:
        messages.error(request, str(refusal))
        return False
    return True


def _back(request: HttpRequest) -> HttpResponse:
    return redirect(way_back(request.POST.get("next", ""), reverse("dashboard-matches")))


urlpatterns = [
    path("", queue, name="dashboard-matches"),
    path("decide/", decide, name="dashboard-decide-matches"),
    path("apart/", kept_apart, name="dashboard-kept-apart"),
    path("merges/", merges, name="dashboard-merges"),
    path("reports/", reports, name="dashboard-match-reports"),
    path("reports/<int:report_id>/close/", close_report, name="dashboard-close-match-report"),
    path("pages/<int:product_id>/", shared_page, name="dashboard-shared-page"),
    path("listings/<int:listing_id>/undo/", undo, name="dashboard-undo-merge"),
    path("listings/<int:listing_id>/reword/", reword, name="dashboard-reword-page"),
]
