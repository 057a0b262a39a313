"""A seller's shops, and the way into each one's settings."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.access import signed_in_user
from shops.access import member_required
from shops.forms import Form
from shops.models import PayoutAccount, Shop
from shops.registration import open_shop


class ShopForm(Form):
    name = forms.CharField(max_length=80, label=gettext_lazy("Shop name"))
    description = forms.CharField(
        max_length=300, required=False, label=gettext_lazy("What you sell")
    )


@login_required
def seller_home(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = ShopForm(request)
    if form.is_valid():
        with form.showing_refusal("name"):
            shop = open_shop(user, **form.cleaned_data)
            messages.success(
                request, _("%(shop)s is set up. Upload its catalog next.") % {"shop": shop.name}
            )
            return redirect("seller-uploads", shop.slug)
    memberships = user.memberships.select_related("shop").order_by("shop__name")
    return render(request, "seller/home.html", {"form": form, "memberships": memberships})


@member_required
def settings(request: HttpRequest, shop: Shop) -> HttpResponse:
    context = {
        "shop": shop,
        "rules": shop.delivery_rules.count(),
        "members": shop.memberships.count(),
        "tokens": shop.tokens.count(),
        "has_payout": PayoutAccount.objects.filter(shop=shop).exists(),
    }
    return render(request, "seller/settings/index.html", context)
