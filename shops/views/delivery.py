import re
from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from core.errors import RefusalError
from core.money import store_currency
from shops.access import owner_required
from shops.delivery.options import Basket, delivery_options
from shops.delivery.rules import delete_rule, save_rule, worded
from shops.delivery.zones import Destination, country_codes, country_names, postcode_pattern
from shops.forms import Form, text_area
from shops.models import DeliveryRule, Shop

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class AmountField(forms.DecimalField):
    """Gives minor units, or `empty` for no input."""

    def __init__(self, label: "StrOrPromise", *, empty: int | None = 0) -> None:
        step = forms.NumberInput({"step": "any"})
        super().__init__(
            label=label,
            required=False,
            min_value=0,
            max_value=10**9,
            widget=step,
        )
        self.empty = empty

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, int):
            return store_currency().plain(value) if value != self.empty else ""
        return value

    def clean(self, value: Any) -> int | None:
        amount, currency = super().clean(value), store_currency()
        if amount is None:
            return self.empty
        if Decimal(currency.plain(currency.to_minor(amount))) != amount:
            limit = ngettext(
                "%(currency)s has %(number)s decimal place.",
                "%(currency)s has %(number)s decimal places.",
                currency.decimals,
            )
            raise forms.ValidationError(
                limit % {"currency": currency.code, "number": currency.decimals}
            )
        return currency.to_minor(amount)


class ListField(forms.CharField):
    """Entries parted by commas or lines, which `read` may tidy or refuse."""

    def __init__(self, read: Callable[[list[str]], list[str]], **texts: Any) -> None:
        super().__init__(required=False, max_length=10_000, widget=text_area(2), **texts)
        self.read = read

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        entries = [each.strip() for each in re.split(r"[,;،\n]", super().clean(value))]
        try:
            return self.read(
                [each for each in dict.fromkeys(entries) if any(map(str.isalnum, each))]
            )
        except RefusalError as refusal:
            raise forms.ValidationError(str(refusal)) from None


class RuleForm(Form):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=60,
        help_text=gettext_lazy("Such as Standard or Express."),
    )
    is_pickup = forms.BooleanField(
        required=False, label=gettext_lazy("The shopper picks the order up")
    )
    note = forms.CharField(
        label=gettext_lazy("Note"),
        max_length=200,
        required=False,
        help_text=gettext_lazy("The carrier, or where and when to pick up."),
    )
    countries = ListField(
        country_codes,
        label=gettext_lazy("Countries"),
        help_text=gettext_lazy("Such as Germany, FR, EU. Empty: everywhere."),
    )
    towns = ListField(
        list,
        label=gettext_lazy("Towns"),
        help_text=gettext_lazy("Only these towns. Give each spelling that shoppers use."),
    )
    postcodes = ListField(
        lambda entries: list(map(postcode_pattern, entries)),
        label=gettext_lazy("Postcodes"),
        help_text=gettext_lazy(
            "Whole codes, beginnings such as 75*, and ranges such as 10000..14999."
        ),
    )
    per_order = AmountField(label=gettext_lazy("For each order"))
    per_item = AmountField(label=gettext_lazy("For each item"))
    free_from = AmountField(label=gettext_lazy("Free for orders from"), empty=None)
    per_bulky_item = AmountField(label=gettext_lazy("Extra for each bulky item"))
    takes_bulky = forms.BooleanField(
        required=False, label=gettext_lazy("Bulky items can go this way")
    )
    min_days = forms.IntegerField(
        min_value=0, max_value=365, label=gettext_lazy("Fewest working days")
    )
    max_days = forms.IntegerField(
        min_value=0, max_value=365, label=gettext_lazy("Most working days")
    )


class TrialForm(forms.Form):
    country = forms.ChoiceField(
        label=gettext_lazy("Country"), choices=lambda: [("", ""), *country_names().items()]
    )
    town = forms.CharField(label=gettext_lazy("Town"), max_length=100, required=False)
    postcode = forms.CharField(label=gettext_lazy("Postcode"), max_length=20, required=False)
    total = AmountField(label=gettext_lazy("Order total"))
    items = forms.IntegerField(
        label=gettext_lazy("Items"), min_value=1, max_value=10_000, initial=1
    )
    bulky_items = forms.IntegerField(
        min_value=0, max_value=10_000, initial=0, label=gettext_lazy("Of them bulky")
    )


@owner_required
def rules(request: HttpRequest, shop: Shop) -> HttpResponse:
    found = list(shop.delivery_rules.all())
    home = next((code for rule in found for code in rule.countries), "")
    trial = TrialForm(request.GET or None, initial={"country": home}, label_suffix="")
    context: dict[str, Any] = {"shop": shop, "rules": worded(found), "trial": trial}
    if trial.is_valid():
        asked = trial.cleaned_data
        context["options"] = delivery_options(
            found,
            Destination(asked["country"], asked["town"], asked["postcode"]),
            Basket(asked["total"], asked["items"], min(asked["items"], asked["bulky_items"])),
        )
    return render(request, "seller/settings/delivery.html", context)


@owner_required
def rule(request: HttpRequest, shop: Shop, rule_id: int | None = None) -> HttpResponse:
    found = DeliveryRule(shop=shop)
    if rule_id is not None:
        found = get_object_or_404(shop.delivery_rules, id=rule_id)
        if "delete" in request.POST:
            delete_rule(found)
            messages.success(request, _("%(name)s is deleted.") % {"name": found.name})
            return redirect("seller-delivery", shop.slug)
    form = RuleForm(request, initial=model_to_dict(found))
    if form.is_valid():
        with form.showing_refusal():
            save_rule(DeliveryRule(id=rule_id, shop=shop, **form.cleaned_data))
            messages.success(request, _("%(name)s is saved.") % {"name": form.cleaned_data["name"]})
            return redirect("seller-delivery", shop.slug)
    context = {"shop": shop, "form": form, "rule": found}
    return render(request, "seller/settings/delivery_rule.html", context)
