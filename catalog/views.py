"""The seller's catalog pages, and product pictures."""

from django import forms
from django.core.files.storage import default_storage
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control

from accounts.access import signed_in_user
from catalog.exporting import catalog_table
from catalog.importing.uploads import accept_upload
from catalog.pictures.storing import picture_path
from core.errors import RefusalError
from core.tables.writing import table_download
from shops.access import owner_required
from shops.models import Shop


class UploadForm(forms.Form):
    file = forms.FileField(label="Catalog file", max_length=255)


@owner_required
def offers(request: HttpRequest, shop: Shop) -> HttpResponse:
    rows = shop.offers.select_related("listing__product").order_by("id")
    page = Paginator(rows, 50).get_page(request.GET.get("page"))
    return render(request, "seller/offers.html", {"shop": shop, "page": page})


@owner_required
def export(request: HttpRequest, shop: Shop) -> FileResponse:
    return table_download(f"{shop.slug}-catalog.csv", catalog_table(shop))


@owner_required
def uploads(request: HttpRequest, shop: Shop) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            accepted = accept_upload(shop, signed_in_user(request), form.cleaned_data["file"])
        except RefusalError as refusal:
            form.add_error("file", str(refusal))
        else:
            return redirect("seller-upload", shop.slug, accepted.id)
    recent = shop.uploads.select_related("job").order_by("-id")[:20]
    return render(request, "seller/uploads.html", {"shop": shop, "form": form, "uploads": recent})


@owner_required
def upload(request: HttpRequest, shop: Shop, upload_id: int) -> HttpResponse:
    found = get_object_or_404(shop.uploads.select_related("job"), id=upload_id)
    return render(request, "seller/upload.html", {"shop": shop, "upload": found})


@cache_control(public=True, max_age=365 * 86_400, immutable=True)
def picture(request: HttpRequest, name: str, size: str) -> HttpResponse:
    try:
        with default_storage.open(picture_path(name, size)) as file:
            return HttpResponse(file.read(), content_type="image/jpeg")
    except FileNotFoundError:
        raise Http404 from None
