import pytest

from runs.models import Job


@pytest.fixture
def run(operator, sign_in):
    operator.catalog("a", [{"sku": n, "title": f"Mug number {n}", "price": 5} for n in range(30)])
    sign_in(admin=True)
    return operator.train("search")


def test_an_admin_sees_each_run_beside_its_baseline(run, client):
    for path in ("/dashboard/", f"/dashboard/runs/{run.id}/"):
        page = client.get(path).text
        for expected in (f"{run.score:.3f}", f"{run.baseline_score:.3f}", run.baseline, "Promoted"):
            assert expected in page
    assert client.get("/dashboard/").text.count("No version yet") == 3


def test_an_admin_starts_a_run_and_a_double_click_starts_no_second(run, client):
    for _ in range(2):
        page = client.post("/dashboard/train/", {"model": "pricing"}, follow=True).text
    assert Job.objects.get(status="queued").arguments == {"models": ["pricing"], "trigger": "admin"}
    assert "Training pricing" in page


def test_a_damaged_version_is_pointed_out(run, client, settings):
    assert "damaged" not in client.get("/dashboard/").text
    (settings.MEDIA_ROOT / run.version.folder / "facts.json").unlink()
    assert "The live version is damaged" in client.get("/dashboard/").text


def test_an_admin_gives_an_imported_shop_an_owner(run, client, sign_in):
    assert (
        "Nobody has"
        in client.post("/dashboard/shops/a/owners/", {"email": "x@example.com"}, follow=True).text
    )
    admin = sign_in(admin=True)
    assert client.get("/seller/a/prices/").status_code == 403
    client.post("/dashboard/shops/a/owners/", {"email": admin.email.upper()})
    assert client.get("/seller/a/prices/").status_code == 200
