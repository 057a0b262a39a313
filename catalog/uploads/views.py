"""The seller's upload pages, and the downloads that the API shares."""

from django.contrib import messages
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from accounts.access import signed_in_user
from catalog.exporting import catalog_table
from catalog.importing.formats.detection import FORMATS
from catalog.importing.layout import LIMITS, ColumnMap
from catalog.models import Upload
from catalog.uploads import steps
from catalog.uploads.forms import PreviewForm, UploadForm
from core.errors import RefusalError
from core.tables.writing import table_download
from shops.access import member_or_operator_required, member_required
from shops.models import Shop


@member_or_operator_required
def uploads(request: HttpRequest, shop: Shop) -> HttpResponse:
    user = signed_in_user(request)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file, unlist_missing = form.cleaned_data["file"], form.cleaned_data["unlist_missing"]
        try:
            new = steps.accept_upload(shop, user, file, ColumnMap(), unlist_missing=unlist_missing)
        except RefusalError as refusal:
            form.add_error("file", str(refusal))
        else:
            return redirect("seller-upload", shop.slug, new.id)
    recent = steps.visible_uploads(shop, user).filter(feed=None).defer("layout")[:20]
    context = {"shop": shop, "form": form, "uploads": recent, "limits": LIMITS}
    return render(request, "seller/uploads/list.html", context)


@member_or_operator_required
def upload(request: HttpRequest, shop: Shop, upload_id: int) -> HttpResponse:
    found = _find(request, shop, upload_id)
    if request.method == "POST":
        try:
            _act(request, found)
        except RefusalError as refusal:
            messages.error(request, str(refusal))
        return redirect("seller-upload", shop.slug, found.id)
    context = {
        "shop": shop,
        "upload": found,
        "report": found.job.result,
        "format": FORMATS[found.layout["format"]].title if found.layout else "",
        "form": PreviewForm(found) if found.can_be_corrected else None,
    }
    return render(request, "seller/uploads/upload.html", context)


def _act(request: HttpRequest, upload: Upload) -> None:
    action = request.POST.get("action")
    if action == "cancel" or not upload.can_be_corrected:
        if action == "cancel":
            steps.cancel_upload(upload)
        return
    form = PreviewForm(upload, request.POST)
    if not form.is_valid():
        raise RefusalError(gettext("The page was out of date. Check the columns once more."))
    if action == "confirm" and not form.is_corrected():
        steps.confirm_upload(upload, despite_warnings=form.cleaned_data["despite_warnings"])
        return
    steps.check_again(upload, form.column_map(), unlist_missing=form.cleaned_data["unlist_missing"])
    if action == "confirm":
        messages.info(
            request, gettext("You changed how the file is read, so here is a new preview.")
        )


@member_or_operator_required
def rejected_rows(request: HttpRequest, shop: Shop, upload_id: int) -> FileResponse:
    return rejected_download(_find(request, shop, upload_id))


@member_required
def export(request: HttpRequest, shop: Shop) -> FileResponse:
    return catalog_download(shop)


def _find(request: HttpRequest, shop: Shop, upload_id: int) -> Upload:
    return get_object_or_404(steps.visible_uploads(shop, signed_in_user(request)), id=upload_id)


def rejected_download(upload: Upload) -> FileResponse:
    if not upload.rejected_file:
        raise Http404
    file = default_storage.open(upload.rejected_file)
    return FileResponse(file, as_attachment=True, filename=f"rejected-rows-{upload.id}.csv")


def catalog_download(shop: Shop) -> FileResponse:
    table = catalog_table(shop, with_costs=shop.visitor_is_owner)
    return table_download(f"{shop.slug}-catalog.csv", table)
