"""The admin's pages."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import admin_required, signed_in_user
from core.errors import RefusalError
from core.origin import origin_of
from dashboard.overview import find_shops, model_states, shop_rows
from dashboard.ranker_signals import signals_of
from reviews.sentiment.waiting import transformer_report
from runs.models import ModelRun
from runs.registry import model_kinds
from runs.training import Trigger, open_trainings, queue_training
from shops import invitations
from shops.forms import Form, text_area
from shops.models import Membership, Shop
from shops.registration import set_status


class OwnerForm(Form):
    email = forms.EmailField(max_length=254, label=gettext_lazy("Their e-mail"))


class SuspensionForm(Form):
    reason = forms.CharField(
        label=gettext_lazy("Reason"),
        max_length=500,
        widget=text_area(3),
        help_text=gettext_lazy("The shop's team sees this."),
    )


@admin_required
def models(request: HttpRequest) -> HttpResponse:
    runs = ModelRun.objects.select_related("job").defer("log").order_by("-id")
    context = {
        "states": model_states(),
        "transformer": transformer_report(),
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
    context = {"run": found, "kind": model_kinds[found.model], "signals": signals_of(found)}
    return render(request, "dashboard/run.html", context)


@admin_required
def shops(request: HttpRequest) -> HttpResponse:
    asked = request.GET.get("q", "").replace("\0", "").strip()[:200]
    page = Paginator(find_shops(asked), 50).get_page(request.GET.get("page"))
    context = {"page": page, "rows": shop_rows(page), "asked": asked}
    return render(request, "dashboard/shops.html", context)


@never_cache
@admin_required
def shop(request: HttpRequest, slug: str) -> HttpResponse:
    found, link = get_object_or_404(Shop, slug=slug), ""
    if (number := request.POST.get("withdraw", "")).isdecimal():
        invitations.withdraw(get_object_or_404(found.invitations, id=number))
        messages.success(request, _("The invitation is withdrawn, and its link no longer works."))
        return redirect("dashboard-shop", slug)
    form = OwnerForm(request)
    if form.is_valid():
        with form.showing_refusal("email"):
            link = invitations.invite(
                found,
                signed_in_user(request),
                form.cleaned_data["email"],
                Membership.Role.OWNER,
                site=origin_of(request),
            )
    context = {
        "shop": found,
        "row": shop_rows([found])[0],
        "members": found.memberships.select_related("user").order_by("role", "id"),
        "invitations": found.invitations.order_by("id"),
        "form": form,
        "link": link,
        "is_mailed": invitations.sends_invitations(found),
        "valid_days": invitations.VALID_DAYS,
    }
    return render(request, "dashboard/shop.html", context)


@admin_required
def change_shop_status(request: HttpRequest, slug: str) -> HttpResponse:
    """Approves at once. Suspending asks for a reason first."""
    shop, form = get_object_or_404(Shop, slug=slug), SuspensionForm(request)
    status = request.POST.get("status")
    if status == Shop.Status.APPROVED:
        set_status(shop, Shop.Status.APPROVED)
    elif request.method == "POST" and status != Shop.Status.SUSPENDED:
        return HttpResponseBadRequest("The status must be approved or suspended.")
    elif form.is_valid():
        set_status(shop, Shop.Status.SUSPENDED, form.cleaned_data["reason"])
    else:
        return render(request, "dashboard/suspend.html", {"shop": shop, "form": form})
    is_approved = status == Shop.Status.APPROVED
    done = _("%(shop)s is approved.") if is_approved else _("%(shop)s is suspended.")
    messages.success(request, done % {"shop": shop.name})
    return redirect("dashboard-shops")
