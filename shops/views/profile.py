from django import forms
from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from shops.access import owner_required
from shops.forms import Form, text_area
from shops.models import Shop
from shops.profiles import Profile, save_profile


class ProfileForm(Form):
    name = forms.CharField(max_length=80, label=gettext_lazy("Shop name"))
    description = forms.CharField(
        max_length=300, required=False, label=gettext_lazy("What you sell"), widget=text_area(3)
    )
    email = forms.EmailField(
        max_length=254, required=False, label=gettext_lazy("E-mail for shoppers")
    )
    phone = forms.RegexField(
        r"^\+?[\d ()./-]*\d[\d ()./-]*$",
        label=gettext_lazy("Phone"),
        max_length=40,
        strip=True,
        required=False,
        widget=forms.TelInput({"dir": "ltr"}),
        error_messages={
            "invalid": gettext_lazy("A phone number has only digits, spaces and + ( ) - . /")
        },
    )
    legal_name = forms.CharField(label=gettext_lazy("Legal name"), max_length=200, required=False)
    address = forms.CharField(
        label=gettext_lazy("Address"), max_length=400, required=False, widget=text_area(3)
    )
    tax_number = forms.CharField(label=gettext_lazy("Tax number"), max_length=40, required=False)
    return_days = forms.IntegerField(
        min_value=0,
        max_value=999,
        required=False,
        label=gettext_lazy("Return period in days"),
        help_text=gettext_lazy("0 if you take no returns."),
    )
    return_policy = forms.CharField(
        label=gettext_lazy("Return policy"), max_length=2000, required=False, widget=text_area(5)
    )


@owner_required
def profile(request: HttpRequest, shop: Shop) -> HttpResponse:
    form = ProfileForm(request, initial=model_to_dict(shop))
    if form.is_valid():
        with form.showing_refusal("name"):
            save_profile(shop, Profile(**form.cleaned_data))
            messages.success(request, _("The profile is saved."))
            return redirect("seller-profile", shop.slug)
    return render(request, "seller/settings/profile.html", {"shop": shop, "form": form})
