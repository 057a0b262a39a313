"""What a worker does with an upload, and what its outcome makes of it."""

import io
import uuid
from dataclasses import asdict
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext, override

from catalog.feeds.health import note_run
from catalog.importing.importer import import_catalog
from catalog.importing.layout import LIMITS, ColumnMap, Layout
from catalog.importing.options import ImportOptions, Watcher
from catalog.models import Upload
from core.errors import RefusalError
from core.progress import Progress
from core.sentences import retold
from core.tables.sources.sheet import MEGABYTE
from runs.jobs import JobKind
from runs.models import Job

_FETCH_SECONDS = 600


def job_language(job: Job) -> str:
    """That of its report. A job that names none is from before there were translations."""
    return str(job.arguments.get("language", "en"))


def _work(job: Job, progress: Progress) -> dict[str, Any]:
    with override(job_language(job)):
        return _import(job, progress)


def _import(job: Job, progress: Progress) -> dict[str, Any]:
    upload = Upload.objects.filter(job=job, status__in=Upload.BUSY).first()
    if upload is None or not (upload.file or upload.feed):
        raise RefusalError(gettext("The file is no longer here. Upload it again."))
    if not upload.file:
        _fetch(upload, progress)
    options = ImportOptions(
        ColumnMap(upload.format, upload.columns),
        dry_run=upload.status == Upload.Status.CHECKING,
        unlist_missing=upload.unlist_missing,
        is_confirmed=partial(_is_confirmed, job),
        with_costs=upload.with_costs,
        feed=upload.feed,
    )
    discard_file(upload, "rejected_file")
    with default_storage.open(upload.file) as file, TemporaryFile() as rejected:
        text = io.TextIOWrapper(rejected, "utf-8-sig", newline="", write_through=True)
        watcher = Watcher(progress, partial(_advance, upload), partial(_keep_layout, upload), text)
        report = import_catalog(file, upload.shop, options, watcher)
        if report.rejected:
            _keep(upload, "rejected_file", rejected)
    if job.attempt > 1 and not options.dry_run:
        report.notes.append(
            gettext(
                "The import was interrupted and then finished. Every good row is in, but "
                "those written before the break are counted as unchanged."
            )
        )
    return {**report.as_dict(), "failure": report.failure()}


def _is_confirmed(job: Job, warning: str) -> bool:
    """After an interruption, the warning is only about what was left to do."""
    confirmed = job.arguments["confirmed"]
    return warning in confirmed or (bool(confirmed) and job.attempt > 1)


def _fetch(upload: Upload, progress: Progress) -> None:
    from core.fetching.client import fetch

    assert upload.feed
    progress(gettext("Fetching the feed"))
    with TemporaryFile() as file:
        most = LIMITS.megabytes * MEGABYTE
        fetch(upload.feed.address, file, max_bytes=most, seconds=_FETCH_SECONDS)
        _keep(upload, "file", file)


def _keep(upload: Upload, field: str, file: IO[bytes]) -> None:
    setattr(upload, field, default_storage.save(f"uploads/{uuid.uuid4().hex}", File(file)))
    upload.save(update_fields=[field])


def discard_file(upload: Upload, field: str) -> None:
    if path := getattr(upload, field):
        setattr(upload, field, "")
        upload.save(update_fields=[field])
        default_storage.delete(path)


def _advance(upload: Upload, share: float) -> None:
    if (percent := int(share * 100)) != upload.percent:
        upload.percent = percent
        upload.save(update_fields=["percent"])


def _keep_layout(upload: Upload, layout: Layout) -> None:
    upload.layout = {
        "format": layout.format.name,
        "columns": list(map(asdict, layout.mapped_columns)),
        "meanings": layout.meanings(),
    }
    upload.save(update_fields=["layout"])


@transaction.atomic
def settle(ended: Job) -> None:
    upload = Upload.objects.select_for_update().filter(job=ended, status__in=Upload.BUSY).first()
    if upload is None:
        return
    job, report = upload.job, upload.job.result
    with override(job_language(job)):  # a job that was cut off says so in English
        upload.error = retold(job.error) if job.status == Job.Status.FAILED else report["failure"]
    if upload.error:
        upload.status = Upload.Status.FAILED
    elif upload.status == Upload.Status.CHECKING or report["is_held"]:
        upload.status = Upload.Status.WAITING
    else:
        upload.status = Upload.Status.DONE
    upload.save(update_fields=["status", "error"])
    if upload.feed:
        note_run(upload.feed, upload)
    if upload.status == Upload.Status.DONE or not upload.layout:
        discard_file(upload, "file")


WORK_ON_UPLOAD = JobKind("import upload", _work, on_end=settle)
