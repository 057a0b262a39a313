"""The addresses that "Not interested" and the personalisation page's buttons post to."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from activity import choices
from core.addresses import way_back
from core.errors import RefusalError
from storefront.product.details import find_product
from storefront.saved.merges import follow_merges
from storefront.saved.picks import ids_in


@require_POST
def not_interested(request: HttpRequest) -> HttpResponse:
    try:
        product = find_product(_posted_product(request))
        choices.hide_product(request, product.id)
    except Http404:
        messages.warning(request, _("This product is no longer in the store."))
    except RefusalError as refusal:
        messages.warning(request, str(refusal))
    else:  # the tag gives the message its Undo button
        text = _("This product will no longer be suggested to you.")
        messages.success(request, text, extra_tags=str(product.id))
    return _back(request)


@require_POST
def show_again(request: HttpRequest) -> HttpResponse:
    if "all" in request.POST:
        choices.show_products(request)
        messages.success(request, _("No product is hidden now."))
    elif product_ids := follow_merges([_posted_product(request)]).values():
        choices.show_products(request, product_ids)
        messages.success(request, _("This product can be suggested to you again."))
    else:
        messages.warning(request, _("This product is no longer in the store."))
    return _back(request)


@require_POST
def clear(request: HttpRequest) -> HttpResponse:
    choices.clear_history(request)
    messages.success(request, _("Your history is cleared."))
    return _back(request)


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    if (wanted := request.POST.get("to")) in ("on", "off"):
        choices.set_personalisation(request, is_on=wanted == "on")
    return _back(request)


def _posted_product(request: HttpRequest) -> int:
    return next(iter(ids_in(request.POST.get("product", "")[:100])), 0)


def _back(request: HttpRequest) -> HttpResponse:
    """To the top of the page, where the message is."""
    asked = request.POST.get("next", "").partition("#")[0]
    return HttpResponseRedirect(way_back(asked, reverse("personalisation")), status=303)
