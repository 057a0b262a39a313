"""The "Deliver to" choice: its link in the header, and its form."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_http_methods

from core.addresses import LONGEST_ADDRESS, way_back
from core.locales import language
from shops.delivery.destination import (
    LONGEST_POSTCODE,
    LONGEST_TOWN,
    country_name,
    destination_of,
    remember_destination,
    tidy,
)
from shops.delivery.zones import COUNTRIES, Destination, country_names


class DestinationForm(forms.Form):
    country = forms.ChoiceField(label=gettext_lazy("Country"), choices=COUNTRIES.items)
    town = forms.CharField(label=gettext_lazy("Town"), max_length=LONGEST_TOWN, required=False)
    postcode = forms.CharField(
        label=gettext_lazy("Postcode"), max_length=LONGEST_POSTCODE, required=False
    )


class HeaderLink(NamedTuple):
    url: str
    label: str
    place: str


class PlaceFields(NamedTuple):
    """For the form's template. Django's widgets would take milliseconds over 250 countries."""

    place: Destination
    name: str
    country_options: str
    action: str
    next: str


@require_http_methods(["GET", "HEAD", "POST"])
def deliver_to(request: HttpRequest) -> HttpResponse:
    back = way_back(request.POST.get("next") or request.GET.get("next", ""), reverse("home"))
    place, problems = destination_of(request), []
    if request.method == "POST":
        form = DestinationForm(request.POST)
        is_valid = form.is_valid()
        place = Destination(
            form.cleaned_data.get("country", place.country),
            *(tidy(request.POST.get(name, "")) for name in ("town", "postcode")),
        )
        if is_valid:
            response = HttpResponseRedirect(back, status=303)
            remember_destination(request, response, place)
            return response
        problems = [(field.label, field.errors[0]) for field in form if field.errors]
    context = {"fields": place_fields(place, back), "problems": problems}
    status = 400 if problems else 200
    return render(request, "storefront/product/deliver_to.html", context, status=status)


def place_fields(place: Destination, back: str) -> PlaceFields:
    options = _country_options(place.country, language())
    return PlaceFields(place, place_name(place), options, _form_url(), back)


def place_name(place: Destination) -> str:
    country = country_name(place.country)
    if within := f"{place.town} {place.postcode}".strip():
        return gettext("%(town)s, %(country)s") % {"town": within, "country": country}
    return country


def header_context(request: HttpRequest) -> dict[str, Callable[[], HeaderLink]]:
    def link() -> HeaderLink:
        place, url = destination_of(request), _form_url()
        if request.path == url:
            url = request.get_full_path()
        elif request.method == "GET":  # the address of a form's answer may have no page to show
            url += f"?next={quote(request.get_full_path()[:LONGEST_ADDRESS])}"
        name = place.town or place.postcode or country_name(place.country)
        return HeaderLink(url, gettext("Deliver to"), name)

    return {"deliver_to": link}


@lru_cache(maxsize=1)
def _form_url() -> str:
    return reverse("deliver_to")


@lru_cache(maxsize=100)
def _country_options(chosen: str, _language: str) -> str:
    return format_html_join(
        "",
        '<option value="{}"{}>{}</option>',
        ((code, " selected" * (code == chosen), name) for code, name in country_names().items()),
    )
