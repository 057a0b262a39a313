"""A seller's upload: kept in storage, then imported by a worker."""

import uuid
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from accounts.models import User
from catalog.importing.importer import import_catalog
from catalog.models import Upload
from core.errors import RefusalError
from core.progress import Progress
from runs.jobs import JobKind, enqueue
from runs.models import Job
from shops.models import Shop


def accept_upload(shop: Shop, user: User, file: UploadedFile) -> Upload:
    path = default_storage.save(f"uploads/{uuid.uuid4().hex}", file)
    with transaction.atomic():
        Shop.objects.select_for_update().get(id=shop.id)
        # Two at once could finish in either order, and leave the older prices standing.
        if not shop.uploads.filter(job__status__in=Job.OPEN).exists():
            job = enqueue(IMPORT_UPLOAD, {"shop": shop.id, "path": path})
            return Upload.objects.create(shop=shop, user=user, name=file.name or "", job=job)
    default_storage.delete(path)
    raise RefusalError("Your last file is still being imported. Upload this one when it is done.")


def _import_upload(job: Job, progress: Progress) -> dict[str, Any]:
    shop = Shop.objects.get(id=job.arguments["shop"])
    with default_storage.open(job.arguments["path"]) as file:
        report = import_catalog(file, shop, progress=progress)
    if job.attempt > 1:
        report.notes.append(
            "The import was interrupted and then finished. Every good row is in, but those "
            "written before the break are not counted as added or changed."
        )
    return report.as_dict()


def _delete_file(job: Job) -> None:
    default_storage.delete(job.arguments["path"])


IMPORT_UPLOAD = JobKind("import upload", _import_upload, on_end=_delete_file)
