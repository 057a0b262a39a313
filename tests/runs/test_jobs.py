import time
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from core.errors import RefusalError
from runs import jobs
from runs.jobs import JobKind, enqueue, perform, recover_jobs
from runs.models import Job, ModelRun
from runs.schedule import tick


@pytest.fixture
def sent(monkeypatch, operator):
    """The messages that reach the broker, as (job id, queue)."""
    messages = []
    monkeypatch.setattr(
        "marketplace.celery.app.send_task", lambda _, args, queue: messages.append((*args, queue))
    )
    return messages


@pytest.fixture
def queued(monkeypatch, sent):
    def queued(work):
        kind = JobKind("test", lambda job, progress: work() or {})
        monkeypatch.setitem(jobs._kinds, kind.name, kind)
        return enqueue(kind, {}).id

    return queued


def let_deadlines_pass():
    Job.objects.update(deadline=timezone.now() - timedelta(seconds=1))


def test_a_repeated_message_does_the_work_once(queued):
    calls = []

    def work():
        calls.append(1)
        perform(job_id)

    job_id = queued(work)
    perform(job_id)
    perform(job_id)
    assert (calls, Job.objects.get().status) == ([1], "done")


def test_a_lost_message_is_sent_again(queued, sent):
    job_id = queued(dict)
    recover_jobs()
    assert sent == []
    let_deadlines_pass()
    recover_jobs()
    assert sent == [(job_id, "quick")]


def test_a_broker_that_is_down_loses_no_job(committing_operator, queued, monkeypatch):
    def refuse(*args, **options):
        raise ConnectionError

    monkeypatch.setattr("marketplace.celery.app.send_task", refuse)
    queued(dict)
    assert Job.objects.get().status == "queued"


def test_a_worker_that_lost_its_lease_cannot_overwrite_its_successor(queued):
    results = iter(["first", "second"])

    def work():
        result = next(results)
        if result == "first":
            let_deadlines_pass()
            recover_jobs()
            perform(job_id)
        return {"by": result}

    job_id = queued(work)
    perform(job_id)
    assert Job.objects.values_list("result", "attempt").get() == ({"by": "second"}, 2)


def test_a_long_job_keeps_its_lease(committing_operator, queued, monkeypatch):
    monkeypatch.setattr(jobs, "LEASE", timedelta(seconds=0.1))

    def wait_for_a_renewal():
        first = Job.objects.get().deadline
        for _ in range(500):
            time.sleep(0.02)
            if Job.objects.get().deadline > first:
                return {"renewed": True}
        return {"renewed": False}

    perform(queued(wait_for_a_renewal))
    assert Job.objects.get().result == {"renewed": True}


def test_a_crash_is_retried_a_few_times_and_then_fails(queued):
    job_id = queued(lambda: 1 / 0)
    for _ in range(5):
        perform(job_id)
    assert Job.objects.values_list("status", "attempt").get() == ("failed", jobs.MAX_ATTEMPTS)


def test_a_refusal_fails_at_once_with_its_reason(queued):
    def refuse():
        raise RefusalError("No such file.")

    perform(queued(refuse))
    assert Job.objects.values_list("status", "error").get() == ("failed", "No such file.")


def test_each_night_is_queued_once_and_a_missed_one_is_made_up(
    committing_operator, sent, monkeypatch
):
    for moment in ("01T02:59", "01T03:00", "01T03:01", "01T23:00", "02T17:00"):
        now = datetime.fromisoformat(f"2030-05-{moment}").replace(tzinfo=UTC)
        monkeypatch.setattr(timezone, "now", lambda now=now: now)
        tick()
        Job.objects.update(status="done")
    nights = Job.objects.order_by("id")
    assert [job.key[8:] for job in nights] == ["2030-04-30", "2030-05-01", "2030-05-02"]
    assert sent == [(job.id, "training") for job in nights]
    assert sorted(nights[0].arguments["models"]) == ["pricing", "recommend", "search", "sentiment"]


def test_a_dead_workers_training_is_marked_and_queued_again(sent):
    tick()
    job = Job.objects.get()
    Job.objects.update(status="running", attempt=1)
    ModelRun.objects.create(model="search", job=job)
    let_deadlines_pass()
    tick()
    assert sent == [(job.id, "training")]
    assert ModelRun.objects.get().status == "interrupted"
