"""Jobs that survive lost messages, repeated messages and killed workers."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from core.errors import RefusalError
from core.progress import Progress, silent
from runs.models import Job
from runs.queues import QUICK

LEASE = timedelta(seconds=60)
MAX_ATTEMPTS = 3

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class JobKind:
    name: str
    # Must be safe to run again. A RefusalError fails the job; any other error is retried.
    # Reporting progress raises if the attempt has been taken away, so do it before each write.
    work: Callable[[Job, Progress], dict[str, Any]]
    queue: str = QUICK
    # Tidies up after an attempt that was cut off.
    on_interruption: Callable[[Job], None] | None = None
    # Tidies up once the job is done or has failed for good.
    on_end: Callable[[Job], None] | None = None


_kinds: dict[str, JobKind] = {}
_senders: list[Callable[[int, str], None]] = []


def register_job(kind: JobKind) -> None:
    _kinds[kind.name] = kind


def wake_workers_with(send: Callable[[int, str], None]) -> None:
    """`send` takes a job's id and its queue."""
    _senders.append(send)


def enqueue(kind: JobKind, arguments: dict[str, Any], *, key: str | None = None) -> Job:
    """Queue a job for a worker. With a `key`, only the first call makes one."""
    fields = {"kind": kind.name, "arguments": arguments, "deadline": timezone.now() + LEASE}
    if key is None:
        job, is_new = Job.objects.create(**fields), True
    else:
        job, is_new = Job.objects.get_or_create(key=key, defaults=fields)
    if is_new:
        transaction.on_commit(partial(_send, job))
    return job


def perform_now(kind: JobKind, arguments: dict[str, Any], progress: Progress = silent) -> Job:
    """Do a job in this process. It gets one attempt, since its caller reports the outcome."""
    job = Job.objects.create(
        kind=kind.name,
        arguments=arguments,
        attempt=MAX_ATTEMPTS - 1,
        deadline=timezone.now() + LEASE,
    )
    perform(job.id, progress)
    job.refresh_from_db()
    return job


def perform(job_id: int, progress: Progress = silent) -> None:
    """Claim the job and do it. A message for a job that is not waiting is ignored."""
    job = Job.objects.filter(id=job_id, status=Job.Status.QUEUED).first()
    if job is None or not _attempt(job).update(
        status=Job.Status.RUNNING, attempt=F("attempt") + 1, deadline=timezone.now() + LEASE
    ):
        return
    job.status, job.attempt = Job.Status.RUNNING, job.attempt + 1

    def report(message: str) -> None:
        if not _attempt(job).update(progress=message[:200]):
            raise RefusalError("The job was given to another worker.")
        progress(message)

    try:
        with _lease_renewed(job):
            result = _kinds[job.kind].work(job, report)
    except RefusalError as refusal:
        _finish(job, _attempt(job), Job.Status.FAILED, error=str(refusal))
    except Exception:
        logger.exception("Job %s (%s) failed", job.id, job.kind)
        _give_up_attempt(
            job, _attempt(job), gettext_noop("It failed unexpectedly; the server's log says why.")
        )
    except BaseException:
        _give_up_attempt(job, _attempt(job), gettext_noop("It was interrupted."))
        raise
    else:
        _finish(job, _attempt(job), Job.Status.DONE, result=result, error="")


def recover_jobs() -> None:
    """Take back the jobs of dead workers, and send again whatever has not been picked up."""
    now = timezone.now()
    for job in Job.objects.filter(status=Job.Status.RUNNING, deadline__lt=now):
        _give_up_attempt(
            job, _attempt(job).filter(deadline__lt=now), gettext_noop("Its worker stopped.")
        )
    for job in Job.objects.filter(status=Job.Status.QUEUED, deadline__lte=timezone.now()):
        if _attempt(job).update(deadline=now + LEASE):
            _send(job)


def _attempt(job: Job) -> QuerySet[Job]:
    """The job's row, but only for as long as it is as this process last saw it."""
    return Job.objects.filter(id=job.id, status=job.status, attempt=job.attempt)


def _finish(job: Job, attempt: QuerySet[Job], status: Job.Status, **outcome: Any) -> int:
    finished = attempt.update(status=status, finished=timezone.now(), **outcome)
    if finished and (tidy_up := _kinds[job.kind].on_end):
        tidy_up(job)
    return finished


@transaction.atomic
def _give_up_attempt(job: Job, attempt: QuerySet[Job], reason: str) -> None:
    if job.attempt >= MAX_ATTEMPTS:
        given_up = _finish(job, attempt, Job.Status.FAILED, error=reason)
    else:
        given_up = attempt.update(status=Job.Status.QUEUED, deadline=timezone.now(), error=reason)
    if given_up and (tidy_up := _kinds[job.kind].on_interruption):
        tidy_up(job)


def _send(job: Job) -> None:
    try:
        for send in _senders:
            send(job.id, _kinds[job.kind].queue)
    except Exception as error:
        logger.warning("Job %s waits for the next tick, as the broker failed: %s", job.id, error)


@contextmanager
def _lease_renewed(job: Job) -> Iterator[None]:
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(LEASE.total_seconds() / 4):
            try:
                _attempt(job).update(deadline=timezone.now() + LEASE)
            except DatabaseError as error:
                logger.warning("Job %s could not renew its lease: %s", job.id, error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
