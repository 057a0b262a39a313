"""The admin's pages."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import admin_required
from accounts.models import User
from core.errors import RefusalError
from dashboard.overview import model_states, shop_rows
from runs.models import ModelRun
from runs.registry import model_kinds
from runs.training import Trigger, open_trainings, queue_training
from shops.models import Shop
from shops.registration import add_owner, set_status


class OwnerForm(forms.Form):
    email = forms.EmailField()


@admin_required
def models(request: HttpRequest) -> HttpResponse:
    runs = ModelRun.objects.select_related("job").defer("log").order_by("-id")
    context = {
        "states": model_states(),
        "jobs": open_trainings(),
        "page": Paginator(runs, 20).get_page(request.GET.get("page")),
        "waiting_shops": Shop.objects.filter(status=Shop.Status.PENDING).count(),
        "nightly_time": f"{settings.NIGHTLY_HOUR:02}:00 {settings.TIME_ZONE}",
    }
    return render(request, "dashboard/models.html", context)


@admin_required
@require_POST
def train(request: HttpRequest) -> HttpResponse:
    try:
        queue_training(request.POST.getlist("model") or list(model_kinds), Trigger.ADMIN)
    except RefusalError as refusal:
        messages.error(request, str(refusal))
    return redirect("dashboard")


@admin_required
def run(request: HttpRequest, run_id: int) -> HttpResponse:
    found = get_object_or_404(ModelRun.objects.select_related("job"), id=run_id)
    return render(request, "dashboard/run.html", {"run": found, "kind": model_kinds[found.model]})


@admin_required
def shops(request: HttpRequest) -> HttpResponse:
    waiting_first = Case(When(status=Shop.Status.PENDING, then=0), default=1)
    rows = Shop.objects.order_by(waiting_first, "name", "id").prefetch_related("memberships__user")
    page = Paginator(rows, 50).get_page(request.GET.get("page"))
    return render(request, "dashboard/shops.html", {"page": page, "rows": shop_rows(page)})


@admin_required
@require_POST
def add_shop_owner(request: HttpRequest, slug: str) -> HttpResponse:
    shop, form = get_object_or_404(Shop, slug=slug), OwnerForm(request.POST)
    if form.is_valid() and (
        user := User.objects.filter(email__iexact=form.cleaned_data["email"]).first()
    ):
        add_owner(shop, user)
        messages.success(request, f"{user} now owns {shop.name}, and finds it under Sell.")
    else:
        messages.error(request, "Nobody has signed up with that e-mail address.")
    return redirect("dashboard-shops")


@admin_required
@require_POST
def change_shop_status(request: HttpRequest, slug: str) -> HttpResponse:
    shop = get_object_or_404(Shop, slug=slug)
    if request.POST.get("status") not in (Shop.Status.APPROVED, Shop.Status.SUSPENDED):
        return HttpResponseBadRequest("The status must be approved or suspended.")
    set_status(shop, Shop.Status(request.POST["status"]))
    messages.success(request, f"{shop.name} is {shop.status}.")
    return redirect("dashboard-shops")
