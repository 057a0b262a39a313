"""Serving pictures, and the seller's pages about them."""

from django.conf import settings
from django.contrib import messages
from django.core.files.storage import default_storage
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from catalog.pictures.background import retry_failures
from catalog.pictures.problems import shown_problem
from catalog.pictures.storing import MAX_BYTES, picture_path, store_picture
from core.errors import RefusalError
from core.sentences import fill
from shops.access import member_or_operator_required, owner_required
from shops.models import Shop
from shops.profiles import set_logo


@cache_control(public=True, max_age=365 * 86_400, immutable=True)
def picture(request: HttpRequest, name: str, size: str) -> HttpResponse:
    try:
        with default_storage.open(picture_path(name, size)) as file:
            return HttpResponse(file.read(), content_type="image/jpeg")
    except FileNotFoundError:
        raise Http404 from None


@member_or_operator_required
def pictures(request: HttpRequest, shop: Shop) -> HttpResponse:
    if request.method == "POST":
        retry_failures(shop)
        messages.success(request, gettext("The pictures will be tried again."))
        return redirect("seller-pictures", shop.slug)
    failures = shop.picture_failures.select_related("listing").order_by("id")
    page = Paginator(failures, 50).get_page(request.GET.get("page"))
    for failure in page:
        failure.problem = shown_problem(failure.problem)
    context = {
        "shop": shop,
        "waiting": shop.listings.filter(pictures_due__isnull=False).count(),
        "page": page,
        "store_fetches": settings.FETCH_URLS,
    }
    return render(request, "seller/pictures.html", context)


@owner_required
@require_POST
def logo(request: HttpRequest, shop: Shop) -> HttpResponse:
    try:
        if "remove" in request.POST:
            set_logo(shop, "")
        elif file := request.FILES.get("logo"):
            set_logo(shop, store_picture(file.read(MAX_BYTES + 1)))
        else:
            raise RefusalError(gettext("no file was chosen"))
        messages.success(
            request, gettext("The logo is saved.") if shop.logo else gettext("The logo is removed.")
        )
    except RefusalError as refusal:
        messages.error(
            request, fill(gettext("The logo was not changed: %(reason)s."), reason=refusal)
        )
    return redirect("seller-profile", shop.slug)
