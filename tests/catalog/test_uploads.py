from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from catalog.importing import importer
from catalog.models import Listing, Offer, Upload
from runs.jobs import perform, recover_jobs
from runs.models import Job


@pytest.fixture
def upload(operator, sign_in, client):
    operator.catalog("a", "sku,title,price\n1,Mug,5\n")
    sign_in(owns="a")

    def upload(content, *, worked=True):
        file = SimpleUploadedFile("list.csv", content.encode())
        response = client.post("/seller/a/uploads/", {"file": file})
        if response.status_code == 302 and worked:
            perform(Upload.objects.latest("id").job_id)
        return client.get(response.url) if response.status_code == 302 else response

    return upload


def test_an_upload_is_imported_reported_and_then_deleted(upload, search):
    page = upload("sku;title;price\n2;Teapot;12,50\n3;Jug;<b>lots</b>\n").text
    assert search("teapot") == ["Teapot"]
    assert "&lt;b&gt;lots&lt;/b&gt;" in page
    assert "Not a number" in page
    assert not default_storage.exists(Upload.objects.get().job.arguments["path"])


def test_an_unusable_upload_says_why(upload):
    assert "No header row was found" in upload("hello\nworld\n").text


def test_a_second_upload_waits_for_the_first(upload):
    assert "Waiting for a worker" in upload("sku,price\n1,6\n", worked=False).text
    assert "still being imported" in upload("sku,price\n1,7\n").text
    assert Upload.objects.count() == 1


def test_an_oversized_upload_is_refused_unread(upload, settings):
    settings.MAX_UPLOAD_BYTES = 1000
    assert upload("x" * 1001).status_code == 413


def test_an_upload_cannot_name_the_servers_files(upload, tmp_path):
    Image.new("RGB", (9, 9)).save(private := tmp_path / "private.png")
    upload(f"sku,image\n1,{private}\n")
    assert Listing.objects.values_list("images", "pictures").get() == ([str(private)], [])


def test_the_owner_downloads_the_catalog(upload, client, operator):
    downloaded = b"".join(client.get("/seller/a/catalog.csv").streaming_content)
    assert downloaded.decode("utf-8-sig") == operator.run("export_catalog", "--shop", "a")


def test_a_worker_that_lost_the_job_writes_nothing(upload, monkeypatch):
    plan = importer.in_turns

    def stall_until_given_up(*arguments):
        Job.objects.update(deadline=timezone.now() - timedelta(seconds=1))
        recover_jobs()
        return plan(*arguments)

    monkeypatch.setattr(importer, "in_turns", stall_until_given_up)
    monkeypatch.setattr("marketplace.celery.app.send_task", lambda *args, **options: None)
    upload("sku,price\n1,99\n")
    assert (Offer.objects.get().price, Job.objects.get().status) == (500, "queued")
