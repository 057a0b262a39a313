"""Every seller and admin address, as each kind of visitor."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import get_resolver

from accounts.models import User
from catalog.uploads.steps import accept_upload
from runs.models import Job
from shops.models import Shop


def routes(resolver=None, prefix="/"):
    for each in (resolver or get_resolver()).url_patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


@pytest.fixture
def addresses(operator):
    for shop in ("mine", "rival"):
        operator.catalog(shop, "sku,title,price,cost\n1,Mug,5,2\n")
    uploader = User.objects.create_user("uploader@example.com", None)
    upload = accept_upload(Shop.objects.get(slug="mine"), uploader, SimpleUploadedFile("a", b"a"))
    values = {"slug": "mine", "upload_id": upload.id, "run_id": operator.train("search").id}

    def under(prefix):
        found = [route for route in routes() if route.startswith(prefix)]
        assert len(found) >= 5
        return [re.sub(r"<\w+:(\w+)>", lambda name: str(values[name[1]]), each) for each in found]

    return under


def answers(client, paths, methods=("GET", "POST")):
    return {client.generic(method, path).status_code for path in paths for method in methods}


def test_a_stranger_is_sent_to_sign_in(addresses, client):
    for path in addresses("/seller/") + addresses("/dashboard/"):
        assert client.get(path).url.startswith("/accounts/login/")
        assert client.post(path).url.startswith("/accounts/login/")


@pytest.mark.parametrize("owns", [None, "rival"])
def test_a_shops_pages_do_not_exist_for_others(addresses, client, sign_in, owns):
    sign_in(owns=owns)
    assert answers(client, addresses("/seller/<")) == {404}


def test_an_owner_opens_their_own_pages_but_not_the_dashboard(addresses, client, sign_in):
    sign_in(owns="mine")
    assert answers(client, addresses("/seller/"), ["GET"]) == {200}
    assert answers(client, addresses("/dashboard/")) == {403}
    assert not Job.objects.filter(kind="train", status="queued").exists()


def test_an_upload_is_not_reached_through_another_shop(addresses, client, sign_in):
    sign_in(owns="rival")
    (path,) = [each for each in addresses("/seller/<") if re.search(r"uploads/\d", each)]
    assert client.get(path.replace("mine", "rival")).status_code == 404


def test_an_admin_opens_the_dashboard(addresses, client, sign_in):
    sign_in(admin=True)
    assert answers(client, addresses("/dashboard/"), ["GET"]) == {200, 405}
