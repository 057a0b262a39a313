"""Uploads through the pages, for the shop "a", with the worker's part done in between."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.models import Upload
from runs.jobs import perform
from tests.page_forms import PageForm


def without_icons(page):
    """Their outlines are full of numbers that look like prices."""
    return re.sub(r' d="[^"]*"', "", page.text)


class Seller:
    def __init__(self, client):
        self.client = client

    def page(self, *, worked=True):
        upload = Upload.objects.latest("id")
        if worked:
            perform(upload.job_id)
        return self.client.get(f"/seller/a/uploads/{upload.id}/")

    def send(self, content, **fields):
        file = SimpleUploadedFile("list.csv", content.encode())
        return self.client.post("/seller/a/uploads/", {"file": file, **fields})

    def preview(self, content, **fields):
        self.send(content, **fields)
        return self.page()

    def press(self, action, *, worked=True, **changes):
        answer = PageForm(self.page(), "format").send({"action": action, **changes})
        return self.page() if worked and Upload.objects.latest("id").is_busy else answer

    def upload(self, content, **fields):
        self.preview(content, **fields)
        return self.press("confirm")
