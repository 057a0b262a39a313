"""The operator's moderation of reviews."""

from datetime import UTC, datetime

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.access import admin_required, signed_in_user
from catalog.editing.finding import whole_number, window
from core.locales import number
from dashboard.reviews.finding import SHOWN, find_reviews, with_evidence
from reviews.models import Review
from reviews.models.moderation import Decision
from reviews.writing import moderating

_LARGEST_ID = 2**63 - 1


class _DecisionForm(forms.Form):
    action = forms.TypedChoiceField(
        choices=[(each, each) for each in moderating.OUTCOMES], coerce=Decision.Action
    )
    reason = forms.CharField(max_length=moderating.LONGEST_REASON, required=False)
    seen = forms.DateTimeField()
    # Of all that were held and found, on every page.
    up_to = forms.IntegerField(required=False, min_value=1)

    def clean_seen(self) -> datetime:
        seen: datetime = self.cleaned_data["seen"]
        try:
            return seen.astimezone(UTC)
        except OverflowError:
            raise BadRequest from None


@admin_required
@require_safe
def reviews(request: HttpRequest) -> HttpResponse:
    seen = timezone.now()
    counts = {name: find_reviews(name, "").count() for name in ("held", "reported")}
    if (show := request.GET.get("show", "")) not in SHOWN:
        show = "reported" if counts["reported"] and not counts["held"] else "held"
    found = find_reviews(show, request.GET.get("q", ""))
    page = window(found.only("id"), request.GET)
    rows = with_evidence(Review.objects.filter(id__in=[each.id for each in page.rows]))
    context = {
        "show": show,
        "tabs": [(name, title, counts.get(name)) for name, title in SHOWN.items()],
        "page": page,
        "reviews": rows.order_by("-id"),
        "seen": seen.isoformat(),
        "longest_reason": moderating.LONGEST_REASON,
    }
    if show == "held" and len(page.rows) > 1 and page.newer_than is None:
        context |= {"found": found.count(), "newest": page.rows[0].id}
    return render(request, "dashboard/reviews/reviews.html", context)


@admin_required
@require_POST
def decide(request: HttpRequest, review_id: int | None = None) -> HttpResponse:
    if not (form := _DecisionForm(request.POST)).is_valid():
        raise BadRequest
    asked = form.cleaned_data
    ids = {min(review_id, _LARGEST_ID)} if review_id else _ticked(request, asked["up_to"])
    _decide(request, ids, asked["action"], asked["reason"], asked["seen"])
    return _back(request)


@admin_required
@require_POST
def remove_reply(request: HttpRequest, review_id: int) -> HttpResponse:
    moderating.remove_reply(review_id, signed_in_user(request))
    messages.success(request, _("The shop's reply is removed."))
    return _back(request)


def _ticked(request: HttpRequest, up_to: int | None) -> set[int]:
    if up_to:
        held = find_reviews("held", request.GET.get("q", "")).filter(id__lte=up_to)
        return set(held.values_list("id", flat=True))
    return set(filter(None, map(whole_number, request.POST.getlist("review"))))


def _decide(
    request: HttpRequest, ids: set[int], action: Decision.Action, reason: str, seen: datetime
) -> None:
    if not ids:
        messages.warning(request, _("Tick at least one review."))
    decided = moderating.decide(ids, action, signed_in_user(request), reason=reason, seen=seen)
    if decided:
        is_kept = action == Decision.Action.PUBLISH
        news = _("Reviews published: %(number)s") if is_kept else _("Reviews removed: %(number)s")
        messages.success(request, news % {"number": number(decided)})
    if missed := len(ids) - decided:
        news = _("Edited or deleted since you saw them, and so left as they are: %(number)s")
        messages.warning(request, news % {"number": number(missed)})


def _back(request: HttpRequest) -> HttpResponse:
    return redirect(reverse("dashboard-reviews", query=request.GET))
