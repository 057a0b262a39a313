import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from catalog.models import Offer, Upload
from runs.jobs import perform
from shops.models import ApiToken, Shop
from shops.tokens import create_token

UPLOADS = "/api/v1/seller/uploads/"


@pytest.fixture
def api_of(operator, sign_in):
    def api_of(slug):
        operator.catalog(slug, "sku,title,price\n1,Mug,5\n")
        token = create_token(Shop.objects.get(slug=slug), sign_in(owns=slug), "stock system")
        return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})

    return api_of


@pytest.fixture
def api(api_of):
    return api_of("a")


def when_ready(api, accepted):
    assert accepted.status_code == 202, accepted.text
    perform(Upload.objects.get(id=accepted.json()["id"]).job_id)
    return api.get(f"{UPLOADS}{accepted.json()['id']}/").json()


def upload(api, content, **fields):
    file = SimpleUploadedFile("list.csv", content.encode())
    return when_ready(api, api.post(UPLOADS, {"file": file, **fields}))


def price():
    return Offer.objects.get(shop__slug="a", sku="1").price


def test_an_upload_is_previewed_corrected_and_confirmed(api):
    first = upload(api, "sku,Price (trade)\n1,6\n2,x\n")
    assert (first["status"], first["columns"][1]["meaning"]) == ("failed", "ignored")
    address = f"{UPLOADS}{first['id']}/"
    assert api.post(address + "confirm/").status_code == 409

    corrections = {"columns": {"Price (trade)": "price"}}
    preview = when_ready(api, api.patch(address, corrections, "application/json"))
    assert (preview["status"], preview["report"]["changed"], price()) == ("waiting", 1, 500)
    assert preview["report"]["examples"][0]["price"] == "6.00"

    done = when_ready(api, api.post(address + "confirm/"))
    assert (done["status"], done["report"]["rejected"], price()) == ("done", 1, 600)
    rejected = api.get(done["rejected_rows"], headers={"Accept": "text/csv"})
    assert b",2,x" in b"".join(rejected.streaming_content)
    assert [each["status"] for each in api.get(UPLOADS).json()["results"]] == ["done"]


def test_one_request_is_enough_unless_it_looks_like_a_mistake(api):
    columns = json.dumps({"Netto": "price"})
    assert upload(api, "sku,Netto\n1,7\n", confirm=True, columns=columns)["status"] == "done"
    held = upload(api, "sku,price\n1,0.07\n", confirm=True)
    assert (held["status"], price()) == ("waiting", 700)
    confirm = f"{UPLOADS}{held['id']}/confirm/"
    assert "$7.00 to $0.07" in api.post(confirm).json()["detail"]
    when_ready(api, api.post(confirm, {"despite_warnings": True}))
    assert price() == 7


def test_a_cancelled_upload_cannot_be_confirmed(api):
    address = f"{UPLOADS}{upload(api, 'sku;price' + chr(10) + '1;6')['id']}/"
    assert api.delete(address).status_code == 204
    assert api.post(address + "confirm/").status_code == 409


@pytest.mark.parametrize("fields", [{"columns": "[1]"}, {"columns": "{"}, {"format": "ebay"}])
def test_bad_fields_are_named(api, fields):
    answer = api.post(UPLOADS, {"file": SimpleUploadedFile("a", b"a"), **fields})
    assert (answer.status_code, answer.json().keys()) == (400, fields.keys())


def test_a_token_opens_only_its_own_shop_and_only_until_it_is_revoked(api, api_of, client):
    mine = upload(api, "sku,price\n1,6\n1,7\n")
    rival = api_of("b")
    for path in ("", "confirm/", "rejected.csv"):
        method = "POST" if path == "confirm/" else "GET"
        assert rival.generic(method, f"{UPLOADS}{mine['id']}/{path}").status_code == 404
    assert rival.get(UPLOADS).json() == {"results": []}
    assert client.get(UPLOADS).status_code == 401  # signed in, but with no token
    assert b"1,Mug,5.00" in b"".join(api.get("/api/v1/seller/catalog.csv").streaming_content)
    ApiToken.objects.all().delete()
    assert api.get(UPLOADS).status_code == 401


def test_the_schema_describes_the_token(api):
    schema = api.get("/api/schema/?format=json").json()
    assert schema["paths"][UPLOADS]["post"]["security"] == [{"shopToken": []}]
