import re

import pytest

from runs.models import Job
from shops.models import Invitation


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


def test_an_admin_invites_an_owner_to_an_imported_shop(operator, client, sign_in):
    operator.catalog("a", "sku,title,price\n1,Mug,5\n")
    squatter = sign_in()
    sign_in(admin=True)
    links = [
        client.post("/dashboard/shops/a/", {"email": email}).context["link"]
        for email in (squatter.email, "mistyped@example.com")
    ]
    client.post("/dashboard/shops/a/", {"withdraw": Invitation.objects.latest("id").id})
    assert not squatter.memberships.exists()
    sign_in()
    assert [client.post(link).status_code for link in reversed(links)] == [410, 302]
    assert client.get("/seller/a/prices/").status_code == 200


def test_an_admin_finds_a_shop_by_its_name_or_its_owner(operator, client, sign_in):
    for shop in ("tea-co", "mugs"):
        operator.catalog(shop, "sku,title,price\n1,Mug,5\n")
    owner = sign_in(owns="mugs")
    sign_in(admin=True)
    for asked, expected in (("TEA", ["tea-co"]), (owner.email, ["mugs"]), ("%\0", [])):
        page = client.get("/dashboard/shops/", {"q": asked}).text
        assert re.findall(r'href="/seller/([^/]+)/uploads/', page) == expected
