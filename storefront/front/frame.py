"""What the header and the footer of every page need, and the switch between light and dark."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_POST

from core.addresses import way_back
from core.locales import language
from storefront.departments import menu

_THEME_COOKIE = "theme"
_THEMES = {
    "system": pgettext_lazy("appearance", "Automatic"),
    "light": pgettext_lazy("appearance", "Light"),
    "dark": pgettext_lazy("appearance", "Dark"),
}


def frame_context(request: HttpRequest) -> dict[str, Any]:
    theme = request.COOKIES.get(_THEME_COOKIE)
    # The address that answered a form may not answer a GET.
    back = request.get_full_path() if request.method == "GET" else "/"
    return {
        "frame": {
            "departments": menu.get,
            "language": language(),
            "languages": settings.LANGUAGES,
            "theme": theme if theme in _THEMES else "system",
            "themes": _THEMES.items(),
            "way_back": back,
            "sign_in": lambda: _sign_in_address(request, back),
        }
    }


@require_POST
def set_theme(request: HttpRequest) -> HttpResponse:
    response = HttpResponseRedirect(way_back(request.POST.get("next", ""), reverse("home")))
    if (theme := request.POST.get("theme", "")) in _THEMES:
        response.set_cookie(
            _THEME_COOKIE, theme, max_age=settings.LANGUAGE_COOKIE_AGE, samesite="Lax"
        )
    return response


def _sign_in_address(request: HttpRequest, back: str) -> str:
    if request.path.startswith("/accounts/"):
        back = request.GET.get("next", "/")
    return reverse("account_login") + ("" if back == "/" else f"?{urlencode({'next': back})}")
