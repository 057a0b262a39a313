"""The steps of an upload: accept, check, correct, confirm. Pages, the API and feeds take them."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from accounts.models import User
from catalog.importing.layout import ColumnMap
from catalog.models import Upload
from catalog.uploads.work import WORK_ON_UPLOAD, discard_file, job_language, settle
from core.errors import RefusalError
from core.locales import language
from core.sentences import fill
from runs.jobs import enqueue
from runs.models import Job
from shops.models import Membership, Shop

MOST_AT_ONCE = 3
MOST_KEPT_FILES = 10
FILES_KEPT_FOR = timedelta(days=7)
FEED_RUNS_KEPT_FOR = timedelta(days=30)


def visible_uploads(shop: Shop, user: User) -> QuerySet[Upload]:
    """A file may hold costs, so only owners see those of other people."""
    uploads = shop.uploads.select_related("job").order_by("-id")
    return uploads if shop.visitor_is_owner else uploads.filter(user=user)


def accept_upload(
    shop: Shop,
    user: User,
    file: UploadedFile,
    column_map: ColumnMap,
    *,
    unlist_missing: bool = False,
    preview: bool = True,
) -> Upload:
    upload = Upload(
        shop=shop,
        user=user,
        name=(file.name or "catalog")[:255],
        file=default_storage.save(f"uploads/{uuid.uuid4().hex}", file),
        format=column_map.format,
        columns=dict(column_map.columns),
        unlist_missing=unlist_missing,
        with_costs=shop.visitor_role != Membership.Role.STAFF,
    )
    try:
        with turn_of(shop):
            start(upload, writes=not preview)
    except RefusalError:
        default_storage.delete(upload.file)
        raise
    for old in shop.uploads.exclude(file="").order_by("-id")[MOST_KEPT_FILES:]:
        _give_up(old)
    return upload


def check_again(upload: Upload, column_map: ColumnMap, *, unlist_missing: bool) -> None:
    with turn_of(upload.shop):
        upload.refresh_from_db()
        if not upload.can_be_corrected:
            raise RefusalError(
                gettext("This upload can no longer be changed. Upload the file again.")
            )
        upload.format, upload.columns = column_map.format, dict(column_map.columns)
        upload.unlist_missing = unlist_missing
        start(upload, writes=False)


def confirm_upload(upload: Upload, *, despite_warnings: bool = False) -> None:
    """Should the catalog change meanwhile so that it looks like a mistake, it waits again."""
    with turn_of(upload.shop):
        upload.refresh_from_db()
        if upload.status != Upload.Status.WAITING:
            raise RefusalError(
                fill(
                    gettext("This upload is not waiting to be confirmed: it is %(status)s."),
                    status=upload.get_status_display().lower(),
                )
            )
        warnings = upload.job.result["warnings"]
        if warnings and not despite_warnings:
            raise RefusalError(
                fill(
                    gettext("Confirm that this is meant: %(warnings)s"), warnings=" ".join(warnings)
                )
            )
        # The warnings are known again by their words, so it goes on in the preview's language.
        start(upload, writes=True, confirmed=warnings, written_in=job_language(upload.job))


def cancel_upload(upload: Upload) -> None:
    if not _give_up(upload):
        raise RefusalError(
            fill(
                gettext("This upload cannot be cancelled: it is %(status)s."),
                status=upload.get_status_display().lower(),
            )
        )


@contextmanager
def turn_of(shop: Shop) -> Iterator[None]:
    with transaction.atomic():
        Shop.objects.select_for_update().get(id=shop.id)
        yield


def start(
    upload: Upload, *, writes: bool, confirmed: Sequence[str] = (), written_in: str = ""
) -> None:
    """Call in the shop's turn. `confirmed` are the warnings that the owner has waved through."""
    busy = list(upload.shop.uploads.filter(status__in=Upload.BUSY).values_list("status", flat=True))
    # Two imports at once could finish in either order, and leave the older prices standing.
    if writes and Upload.Status.IMPORTING in busy:
        raise RefusalError(
            gettext("Another file is still being imported. Try again when it is done.")
        )
    if len(busy) >= MOST_AT_ONCE:
        raise RefusalError(
            fill(
                gettext("%(most)s files are being read already. Wait for one of them."),
                most=MOST_AT_ONCE,
            )
        )
    upload.status = Upload.Status.IMPORTING if writes else Upload.Status.CHECKING
    upload.percent = 0
    arguments = {"confirmed": confirmed, "language": written_in or _readers_language(upload)}
    upload.job = enqueue(WORK_ON_UPLOAD, arguments)
    upload.save()


def _readers_language(upload: Upload) -> str:
    """The sender's. Once a feed is on its schedule, its reports are mailed to all the owners."""
    return settings.LANGUAGE_CODE if upload.feed and upload.feed.is_confirmed else language()


def _give_up(upload: Upload) -> bool:
    with turn_of(upload.shop):
        upload.refresh_from_db()
        if not upload.can_be_corrected:
            return False
        if upload.status == Upload.Status.WAITING:
            upload.status = Upload.Status.CANCELLED
            upload.save(update_fields=["status"])
        discard_file(upload, "file")
    return True


def tidy_uploads() -> None:
    # A worker may have died between finishing its job and saying so here.
    for upload in Upload.objects.filter(status__in=Upload.BUSY).exclude(job__status__in=Job.OPEN):
        settle(upload.job)
    now = timezone.now()
    old = Upload.objects.filter(created__lt=now - FILES_KEPT_FOR).exclude(status__in=Upload.BUSY)
    for upload in old.filter(~Q(file="") | ~Q(rejected_file="")):
        _give_up(upload)
        discard_file(upload, "rejected_file")
    old.filter(created__lt=now - FEED_RUNS_KEPT_FOR, feed__isnull=False).delete()
