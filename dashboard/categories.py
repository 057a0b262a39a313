"""The operator's pages for the category tree, and for where shops' own paths go."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import admin_required
from catalog.categories import Branch, Tree, category_tree, editing
from catalog.categories.refiling import is_refiling
from catalog.editing.finding import search_words, whole_number
from catalog.models import Listing, ShopCategory
from core.errors import RefusalError

_PAGE_SIZE = 50
_SUGGESTIONS = 2000


class PathRow(NamedTuple):
    mapping: ShopCategory
    branch: Branch | None


@admin_required
def categories(request: HttpRequest, category_id: int | None = None) -> HttpResponse:
    counts = Listing.objects.values_list("category").annotate(Count("id"))
    tree, branch = category_tree(dict(counts), with_empty=True), None
    if category_id is not None:
        if not (branch := tree.find(category_id)):
            raise Http404
        if branch.id != category_id:
            return redirect("dashboard-category", branch.id)
    if words := search_words(request.GET.get("q", "")):
        shown = _matching(tree, words)
    else:
        shown = branch.children if branch else tree.departments
    context = {
        "branch": branch,
        "page": Paginator(shown, _PAGE_SIZE).get_page(request.GET.get("page")),
        "is_search": bool(words),
        "is_refiling": is_refiling(),
        "suggestions": tree.paths(_SUGGESTIONS) if branch else (),
        "path_count": ShopCategory.objects.filter(category=branch.id).count() if branch else 0,
    }
    return render(request, "dashboard/categories.html", context)


def _matching(tree: Tree, words: Sequence[str]) -> list[Branch]:
    words = [word.casefold() for word in words]
    found = [b for b in tree.branches.values() if all(w in b.path.casefold() for w in words)]
    return sorted(found, key=lambda branch: (len(branch.trail()), -branch.products))


@admin_required
@require_POST
def add(request: HttpRequest, category_id: int | None = None) -> HttpResponse:
    name = request.POST.get("name", "")
    _attempt(
        request,
        lambda: editing.add_category(name, category_id),
        _("Added %(name)s.") % {"name": name},
    )
    return _back_to(category_id)


@admin_required
@require_POST
def rename(request: HttpRequest, category_id: int) -> HttpResponse:
    name = request.POST.get("name", "")
    _attempt(request, lambda: editing.rename_category(category_id, name), _("Renamed."))
    return _back_to(category_id)


@admin_required
@require_POST
def move(request: HttpRequest, category_id: int) -> HttpResponse:
    _attempt(
        request, lambda: editing.move_category(category_id, _target(request.POST)), _("Moved.")
    )
    return _back_to(category_id)


@admin_required
@require_POST
def merge(request: HttpRequest, category_id: int) -> HttpResponse:
    _attempt(
        request, lambda: editing.merge_category(category_id, _target(request.POST)), _("Merged.")
    )
    return _back_to(category_id)


@admin_required
@require_POST
def delete(request: HttpRequest, category_id: int) -> HttpResponse:
    _attempt(request, lambda: editing.delete_category(category_id), _("Deleted."))
    return _back_to(category_id)


@admin_required
def paths(request: HttpRequest) -> HttpResponse:
    tree = category_tree({}, with_empty=True)
    mappings = ShopCategory.objects.select_related("shop").order_by("shop__name", "path", "id")
    for word in search_words(request.GET.get("q", "")):
        mappings = mappings.filter(Q(path__icontains=word) | Q(shop__name__icontains=word))
    if branch := tree.find(whole_number(request.GET.get("category")) or 0):
        mappings = mappings.filter(category=branch.id)
    page = Paginator(mappings, _PAGE_SIZE).get_page(request.GET.get("page"))
    context: dict[str, Any] = {
        "branch": branch,
        "page": page,
        "rows": [PathRow(each, tree.branches.get(each.category_id or 0)) for each in page],
        "is_refiling": is_refiling(),
        "suggestions": tree.paths(_SUGGESTIONS),
    }
    return render(request, "dashboard/category_paths.html", context)


@admin_required
@require_POST
def send_path(request: HttpRequest, mapping_id: int) -> HttpResponse:
    mapping = get_object_or_404(ShopCategory, id=mapping_id)
    done = _("Saved where “%(path)s” goes.") % {"path": mapping.path}
    _attempt(request, lambda: editing.send_path(mapping.id, _target(request.POST)), done)
    return redirect(reverse("dashboard-category-paths", query=request.GET))


def _target(form: QueryDict) -> int | None:
    return editing.category_named(form.get("target", ""))


def _attempt(request: HttpRequest, edit: Callable[[], object], done: str) -> None:
    try:
        edit()
    except RefusalError as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, done)


def _back_to(category_id: int | None) -> HttpResponse:
    if branch := category_tree({}, with_empty=True).find(category_id or 0):
        return redirect("dashboard-category", branch.id)
    return redirect("dashboard-categories")


urlpatterns = [
    path("", categories, name="dashboard-categories"),
    path("add/", add, name="dashboard-add-category"),
    path("<int:category_id>/", categories, name="dashboard-category"),
    path("<int:category_id>/add/", add, name="dashboard-add-category"),
    path("<int:category_id>/rename/", rename, name="dashboard-rename-category"),
    path("<int:category_id>/move/", move, name="dashboard-move-category"),
    path("<int:category_id>/merge/", merge, name="dashboard-merge-category"),
    path("<int:category_id>/delete/", delete, name="dashboard-delete-category"),
    path("paths/", paths, name="dashboard-category-paths"),
    path("paths/<int:mapping_id>/", send_path, name="dashboard-send-path"),
]
