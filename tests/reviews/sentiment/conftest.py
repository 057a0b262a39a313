import pytest

from runs.jobs import perform
from runs.models import Job
from runs.schedule import tick


@pytest.fixture
def store(operator):
    operator.catalog("a", "sku,title,price\n1,Mug,5\n2,Cup,5\n")
    return operator


@pytest.fixture
def minute(store):
    """Ticks, and does the jobs that read reviews. Gives their kinds."""

    def minute():
        tick()
        jobs = list(
            Job.objects.filter(status="queued", kind__in=["read reviews", "ask transformer"])
        )
        for job in jobs:
            perform(job.id)
            job.refresh_from_db()
            assert job.status == "done"
        return [job.kind for job in jobs]

    return minute


@pytest.fixture
def dashboard(store, client, sign_in):
    sign_in(admin=True)
    return lambda: client.get("/dashboard/").content.decode()
