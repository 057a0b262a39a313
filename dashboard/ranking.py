"""The weights of suggestions: what is in force, why, and the operator's bounds on them."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods

from accounts.access import admin_required
from orders.rates import RateFormField
from recommend.weights.bounds import NO_BOUNDS, Bounds, Span
from recommend.weights.evidence import FEWEST_CASES
from recommend.weights.formula import WEIGHTS
from recommend.weights.live import current_bounds, current_choice, current_evidence, set_bounds
from shops.forms import Form

_WORDS = {
    "relevance": (
        gettext_lazy("Recommendation"),
        gettext_lazy("How likely the shopper is to choose the product."),
    ),
    "price": (
        gettext_lazy("Price"),
        gettext_lazy("How its price compares with other shops' and with its category."),
    ),
    "sentiment": (gettext_lazy("Reviews"), gettext_lazy("How positive its reviews are.")),
}
_ENDS = {"least": gettext_lazy("Lowest, in percent"), "most": gettext_lazy("Highest, in percent")}


@dataclass(frozen=True)
class Row:
    name: Any
    meaning: Any
    weight: float
    span: Span
    fields: list[forms.BoundField]

    @property
    def percent(self) -> int:
        return round(100 * self.weight)


class _PercentField(RateFormField):
    def clean(self, value: Any) -> int:
        problem = forms.ValidationError(_("Enter a whole percentage from 0 to 100, such as 15."))
        try:
            percent: Decimal = super().clean(value)
        except forms.ValidationError:
            raise problem from None
        if percent % 1:
            raise problem
        return int(percent)


class _BoundsForm(Form):
    def __init__(self, request: HttpRequest, bounds: Bounds) -> None:
        super().__init__(request)
        for name, span in bounds._asdict().items():
            for end, label in _ENDS.items():
                field = _PercentField(label=label, initial=getattr(span, end))
                self.fields[f"{name}_{end}"] = field

    def clean(self) -> None:
        for name in Bounds._fields:
            least, most = (self.cleaned_data.get(f"{name}_{end}") for end in _ENDS)
            if least is not None and most is not None and least > most:
                self.add_error(f"{name}_most", _("This cannot be below the lowest."))

    def bounds(self) -> Bounds:
        values = self.cleaned_data
        return Bounds(*(Span(values[f"{n}_least"], values[f"{n}_most"]) for n in Bounds._fields))


@admin_required
@require_http_methods(["GET", "HEAD", "POST"])
def ranking(request: HttpRequest) -> HttpResponse:
    if "restore" in request.POST:
        return _save(request, Bounds())
    bounds, choice = current_bounds(), current_choice()
    form = _BoundsForm(request, bounds)
    if form.is_valid():
        with form.showing_refusal():
            return _save(request, form.bounds())
    unbounded = current_evidence().best_within(NO_BOUNDS)
    is_held_back = unbounded.is_learned and not bounds.allow(unbounded.weights)
    context = {
        "form": form,
        "rows": [
            Row(*_WORDS[name], weight, span, [form[f"{name}_{end}"] for end in _ENDS])
            for name, weight, span in zip(Bounds._fields, choice.weights, bounds, strict=True)
        ],
        "choice": choice,
        "fewest_cases": FEWEST_CASES,
        "unbounded": unbounded.weights if is_held_back else None,
        "has_own_bounds": bounds != Bounds(),
        "fixed": WEIGHTS,
    }
    return render(request, "dashboard/ranking.html", context)


def _save(request: HttpRequest, bounds: Bounds) -> HttpResponse:
    set_bounds(bounds)
    messages.success(request, _("The bounds are saved. Suggestions follow them from now on."))
    return redirect("dashboard-ranking")
