from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from core.locales import number
from core.middleware import View
from storefront.saved import picks, wishes

_COOKIES = (wishes.COOKIE, picks.COOKIE)


def hand_over_shortlists(get_response: View) -> View:
    """Signing in takes a guest's wish list out of the browser. Signing out clears the picks."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or request.COOKIES.keys().isdisjoint(_COOKIES):
            return get_response(request)
        was_signed_in = request.user.is_authenticated
        response = get_response(request)
        if was_signed_in and not request.user.is_authenticated:
            picks.keep_picks(request, response, [])
        elif not was_signed_in and request.user.is_authenticated:
            _take_over(request, response)
        return response

    return middleware


def _take_over(request: HttpRequest, response: HttpResponse) -> None:
    if wishes.COOKIE not in request.COOKIES:
        return
    if left_out := wishes.take_over(request):
        text = _("Your wish list is full. Products left out of it: %(count)s.")
        messages.warning(request, text % {"count": number(left_out)})
    response.delete_cookie(wishes.COOKIE, samesite="Lax")
