"""The one stylesheet: every file in static/css, joined, at an address that changes with them."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.gzip import gzip_page

from core.middleware import View

_PREFIX = "/style/"


@cache
def _text() -> bytes:
    folder = Path(settings.STATICFILES_DIRS[0]) / "css"
    return b"\n".join(part.read_bytes() for part in sorted(folder.rglob("*.css")))


@cache
def stylesheet_url() -> str:
    return f"{_PREFIX}{sha256(_text()).hexdigest()[:12]}.css"


@gzip_page
def _stylesheet(request: HttpRequest) -> HttpResponse:
    # An older page may ask for an older address, which must not be kept with the newer text.
    caching = "max-age=31536000, immutable" if request.path == stylesheet_url() else "no-cache"
    return HttpResponse(_text(), "text/css; charset=utf-8", headers={"Cache-Control": caching})


def serve_stylesheet(get_response: View) -> View:
    """Ahead of anything that needs the database, so that the error page keeps its looks."""

    def middleware(request: HttpRequest) -> HttpResponse:
        return (_stylesheet if request.path.startswith(_PREFIX) else get_response)(request)

    return middleware
