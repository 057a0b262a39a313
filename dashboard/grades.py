"""How the shops were last graded, and how well each method did on held-out reviews."""

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from accounts.access import admin_required
from reviews.grades import cases
from reviews.grades.wording import feature_names, method_text
from reviews.models.grades import Grading
from shops.models import Shop

_METHODS = {
    "selected": gettext_lazy("SVM, with selected features"),
    "unselected": gettext_lazy("SVM, without selection"),
    "mean": gettext_lazy("Past mean rating"),
}


@admin_required
@require_safe
def grades(request: HttpRequest) -> HttpResponse:
    if not (grading := Grading.objects.order_by("id").last()):
        return render(request, "grades/dashboard.html")
    approved = Shop.objects.filter(status=Shop.Status.APPROVED)
    counts = dict(approved.values_list("grade").annotate(Count("id")))
    live = "selected" if grading.method == "svm" else "mean"
    context = {
        "grading": grading,
        "method_text": method_text(grading.outcome),
        "counts": [(label, counts.get(grade, 0)) for grade, label in Shop.Grade.choices],
        "ungraded": counts.get("", 0),
        "rows": [
            (label, grading.marks[name], name == live)
            for name, label in _METHODS.items()
            if grading.marks
        ],
        "features": feature_names(grading.model["features"]),
        "limits": cases,
    }
    return render(request, "grades/dashboard.html", context)
