from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import signed_in_user
from core.errors import RefusalError
from shops.models import Shop
from shops.registration import open_shop


class ShopForm(forms.Form):
    name = forms.CharField(max_length=80, label="Shop name")
    description = forms.CharField(max_length=300, required=False, label="What you sell")


@login_required
def seller_home(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = ShopForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            shop = open_shop(user, **form.cleaned_data)
        except RefusalError as refusal:
            form.add_error("name", str(refusal))
        else:
            messages.success(request, f"{shop.name} is set up. Upload its catalog next.")
            return redirect("seller-uploads", shop.slug)
    shops = Shop.objects.filter(memberships__user=user).order_by("name")
    return render(request, "seller/home.html", {"form": form, "shops": shops})
