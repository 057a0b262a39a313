from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from shops.access import member_required
from shops.forms import Form, text_area
from shops.holidays import end_holiday, plan_holiday
from shops.models import Shop

_DAY = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class HolidayForm(Form):
    first_day = forms.DateField(widget=_DAY, label=gettext_lazy("First day away"))
    last_day = forms.DateField(
        widget=_DAY,
        required=False,
        label=gettext_lazy("Last day away"),
        help_text=gettext_lazy("Leave it empty to stay away until you end the holiday."),
    )
    message = forms.CharField(
        max_length=300,
        required=False,
        widget=text_area(2),
        label=gettext_lazy("Message to shoppers"),
    )


@member_required
def holiday(request: HttpRequest, shop: Shop) -> HttpResponse:
    if "end" in request.POST:
        end_holiday(shop)
        messages.success(request, _("The shop is open, and no holiday is planned."))
        return redirect("seller-holiday", shop.slug)
    planned = {
        "first_day": shop.away_from or timezone.localdate(),
        "last_day": shop.away_until,
        "message": shop.away_message,
    }
    form = HolidayForm(request, initial=planned)
    if form.is_valid():
        with form.showing_refusal("last_day"):
            plan_holiday(shop, **form.cleaned_data)
            messages.success(request, _("The holiday is saved."))
            return redirect("seller-holiday", shop.slug)
    context = {"shop": shop, "form": form, "time_zone": settings.TIME_ZONE}
    return render(request, "seller/settings/holiday.html", context)
