"""Who may open a shop's pages. To anyone else, they do not exist."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from accounts.access import View, signed_in_user
from shops.models import Membership, Shop

OPERATOR = "operator"


def _open_to(*roles: str) -> Callable[[View], View]:
    """The view is handed its shop, whose `visitor_role` says who is looking."""

    def guard(view: View) -> View:
        @login_required
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            shop, user = get_object_or_404(Shop, slug=slug), signed_in_user(request)
            member = shop.memberships.filter(user=user).first()
            if not member and not user.is_staff:
                raise Http404
            shop.visitor_role = member.role if member else OPERATOR
            if shop.visitor_role not in roles:
                raise PermissionDenied
            return view(request, shop, **arguments)

        return guarded

    return guard


owner_required = _open_to(Membership.Role.OWNER)
member_required = _open_to(*Membership.Role)
member_or_operator_required = _open_to(*Membership.Role, OPERATOR)
