from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

View = Callable[[HttpRequest], HttpResponse]


def refuse_oversized_requests(get_response: View) -> View:
    """Django would spool an upload of any size to disk before a view could object."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > settings.MAX_UPLOAD_BYTES:
            return render(request, "413.html", {"limit": settings.MAX_UPLOAD_BYTES}, status=413)
        return get_response(request)

    return middleware
