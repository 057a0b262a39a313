"""What the forms of a shop's settings have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from core.errors import RefusalError


class Form(forms.Form):
    def __init__(self, request: HttpRequest, **options: Any) -> None:
        data: QueryDict | None = request.POST if request.method == "POST" else None
        super().__init__(data, request.FILES or None, label_suffix="", **options)

    @contextmanager
    def showing_refusal(self, field: str | None = None) -> Iterator[None]:
        try:
            yield
        except RefusalError as refusal:
            self.add_error(field, str(refusal))


def text_area(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "dir": "auto"})
