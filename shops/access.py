from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from accounts.access import View, signed_in_user
from shops.models import Shop


def owner_required(view: View) -> View:
    """Hands the view its shop. To anyone but its owners, the shop's pages do not exist."""

    @login_required
    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        shop = get_object_or_404(Shop, slug=slug, memberships__user=signed_in_user(request))
        return view(request, shop, **arguments)

    return guarded
