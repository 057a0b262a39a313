from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from accounts.access import signed_in_user
from shops.access import owner_required
from shops.forms import Form
from shops.models import PayoutAccount, Shop
from shops.payout import set_payout_account


class PayoutForm(Form):
    holder = forms.CharField(max_length=200, label=gettext_lazy("Account holder"))
    number = forms.CharField(
        min_length=4,
        max_length=60,
        label=gettext_lazy("IBAN or account number"),
        widget=forms.TextInput({"dir": "ltr"}),
    )
    bank = forms.CharField(
        max_length=200,
        required=False,
        label=gettext_lazy("Bank and its code"),
        help_text=gettext_lazy(
            "Such as a BIC, routing number or sort code. Not needed with an IBAN."
        ),
    )


@owner_required
def payout(request: HttpRequest, shop: Shop) -> HttpResponse:
    account = PayoutAccount.objects.filter(shop=shop).first()
    return render(request, "seller/settings/payout.html", {"shop": shop, "account": account})


@never_cache
@owner_required
@reauthentication_required  # type: ignore[untyped-decorator]
def change(request: HttpRequest, shop: Shop) -> HttpResponse:
    account = PayoutAccount.objects.filter(shop=shop).first()
    form = PayoutForm(request, initial=model_to_dict(account) if account else {})
    if form.is_valid():
        with form.showing_refusal("number"):
            set_payout_account(shop, by=signed_in_user(request), **form.cleaned_data)
            messages.success(request, _("The payout details are saved."))
            return redirect("seller-payout", shop.slug)
    return render(request, "seller/settings/payout_change.html", {"shop": shop, "form": form})
