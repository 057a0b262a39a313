from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import View, signed_in_user
from core.errors import RefusalError
from core.origin import origin_of
from shops import invitations
from shops.access import member_required, owner_required
from shops.forms import Form
from shops.models import Membership, Shop
from shops.team import change_role, remove_member

Role = Membership.Role


def _password_to_make_an_owner(view: View) -> View:
    """Or a borrowed session could make an owner, who would then change the payout details."""
    guard = reauthentication_required(
        enabled=lambda request: request.POST.get("role") == Role.OWNER
    )
    guarded: View = guard(view)
    return guarded


class InvitationForm(Form):
    email = forms.EmailField(max_length=254, label=gettext_lazy("Their e-mail"))
    role = forms.TypedChoiceField(
        label=gettext_lazy("Role"),
        coerce=Role,
        initial=Role.STAFF,
        widget=forms.RadioSelect,
        choices=[
            (Role.STAFF, gettext_lazy("Staff: offers, uploads and holidays, but no costs")),
            (Role.OWNER, gettext_lazy("Owner: everything, including payout details and the team")),
        ],
    )


@never_cache
@member_required
@_password_to_make_an_owner
def team(request: HttpRequest, shop: Shop) -> HttpResponse:
    if request.method == "POST" and not shop.visitor_is_owner:
        raise PermissionDenied
    form, link = InvitationForm(request), ""
    if form.is_valid():
        with form.showing_refusal("email"):
            site = origin_of(request)
            link = invitations.invite(shop, signed_in_user(request), **form.cleaned_data, site=site)
    context = {
        "shop": shop,
        "members": shop.memberships.select_related("user").order_by("role", "id"),
        "owners": shop.memberships.filter(role=Role.OWNER).count(),
        "invitations": shop.invitations.order_by("id") if shop.visitor_is_owner else [],
        "form": form,
        "link": link,
        "is_mailed": invitations.sends_invitations(shop),
        "valid_days": invitations.VALID_DAYS,
    }
    return render(request, "seller/settings/team.html", context)


@owner_required
@require_POST
@_password_to_make_an_owner
def role(request: HttpRequest, shop: Shop, member_id: int) -> HttpResponse:
    member = get_object_or_404(shop.memberships, id=member_id)
    if (asked := request.POST.get("role", "")) not in Role.values:
        return HttpResponseBadRequest("The role must be owner or staff.")
    try:
        change_role(member, Role(asked), by=signed_in_user(request))
        done = _("%(user)s is an owner.") if asked == Role.OWNER else _("%(user)s is on the staff.")
        messages.success(request, done % {"user": member.user})
    except RefusalError as refusal:
        messages.error(request, str(refusal))
    return redirect("seller-team", shop.slug)


@member_required
def remove(request: HttpRequest, shop: Shop, member_id: int) -> HttpResponse:
    member, user = get_object_or_404(shop.memberships, id=member_id), signed_in_user(request)
    if member.user != user and not shop.visitor_is_owner:
        raise PermissionDenied
    if request.method != "POST":
        return render(request, "seller/settings/remove.html", {"shop": shop, "member": member})
    try:
        remove_member(member, by=user)
    except RefusalError as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(
            request, _("%(user)s has left %(shop)s.") % {"user": member.user, "shop": shop.name}
        )
        if member.user == user:
            return redirect("seller")
    return redirect("seller-team", shop.slug)


@owner_required
@require_POST
def withdraw(request: HttpRequest, shop: Shop, invitation_id: int) -> HttpResponse:
    invitations.withdraw(get_object_or_404(shop.invitations, id=invitation_id))
    messages.success(request, _("The invitation is withdrawn, and its link no longer works."))
    return redirect("seller-team", shop.slug)


@never_cache
@login_required
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        found = invitations.find_invitation(secret)
        if request.method == "POST":
            shop = invitations.accept(secret, signed_in_user(request))
            messages.success(request, _("You have joined %(shop)s.") % {"shop": shop.name})
            return redirect("seller-offers", shop.slug)
    except RefusalError as refusal:
        return render(request, "seller/invitation.html", {"refusal": refusal}, status=410)
    return render(request, "seller/invitation.html", {"invitation": found})
