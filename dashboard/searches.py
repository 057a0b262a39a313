"""What shoppers search for, and the synonyms that help them find it."""

from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.access import admin_required
from activity import queries
from activity.queries import QueryTotal
from core.errors import RefusalError
from search import vocabulary
from search.models import SynonymGroup

PERIODS = (1, 7, 30, queries.DAYS_KEPT)
_USUAL_PERIOD = 7
_QUERIES_SHOWN = 50
_GROUPS_A_PAGE = 30


class QueryRow(NamedTuple):
    total: QueryTotal
    search_url: str
    synonym_url: str
    has_synonyms: bool


class _Choices(forms.Form):
    """What the address asks for. A value that makes no sense is left out."""

    days = forms.TypedChoiceField(choices=[(days, days) for days in PERIODS], coerce=int)
    group = forms.IntegerField(min_value=1, max_value=2**62)
    phrase = forms.CharField(max_length=200)


@admin_required
@require_http_methods(["GET", "HEAD", "POST"])
def searches(request: HttpRequest) -> HttpResponse:
    choices = _Choices(request.GET)
    choices.is_valid()
    days, group_id, phrase = map(choices.cleaned_data.get, ("days", "group", "phrase"))
    days = days or _USUAL_PERIOD
    groups = {group.id: group for group in SynonymGroup.objects.all()}
    edited = groups.get(group_id or 0)
    typed = ", ".join(edited.phrases) if edited else f"{phrase}, " if phrase else ""
    problem = ""
    if request.method == "POST":
        typed = request.POST.get("phrases", "")
        try:
            messages.success(request, _change(typed, group_id, remove="remove" in request.POST))
            return redirect(_address(days))
        except RefusalError as refusal:
            problem = str(refusal)
    ordered = sorted(groups.values(), key=lambda group: group.text.casefold())
    context = {
        **_report(days, ordered),
        "page": Paginator(ordered, _GROUPS_A_PAGE).get_page(request.GET.get("page")),
        "edited": edited,
        "typed": typed,
        "problem": problem,
        "action": _address(days, group=edited.id) if edited else _address(days),
        "most_phrases": vocabulary.MOST_PHRASES,
        "longest_phrase": vocabulary.LONGEST_PHRASE,
        "most_groups": vocabulary.MOST_GROUPS,
    }
    return render(request, "dashboard/searches.html", context)


def _change(typed: str, group_id: int | None, *, remove: bool) -> str:
    if remove and group_id:
        vocabulary.remove_synonyms(group_id)
        return _("Removed the synonyms.")
    vocabulary.save_synonyms(typed, group_id)
    return _("Saved the synonyms. Searches use them from now on.")


def _report(days: int, groups: list[SynonymGroup]) -> dict[str, Any]:
    group_of = {queries.normalised(each): group.id for group in groups for each in group.phrases}

    def row(total: QueryTotal) -> QueryRow:
        group_id = group_of.get(total.query)
        form = _address(days, group=group_id) if group_id else _address(days, phrase=total.query)
        return QueryRow(total, reverse("search", query={"q": total.query}), form, bool(group_id))

    searches, misses = queries.searches_and_misses(days)
    return {
        "days": days,
        "periods": PERIODS,
        "searches": searches,
        "misses": misses,
        "missed_share": misses / max(searches, 1),
        "top": [row(total) for total in queries.top_queries(days, _QUERIES_SHOWN)],
        "missed": [row(total) for total in queries.missed_queries(days, _QUERIES_SHOWN)],
    }


def _address(days: int, **more: Any) -> str:
    return reverse("dashboard-searches", query={"days": days, **more})
