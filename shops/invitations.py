"""Joining a shop. The link is the proof, since nobody has verified an account's e-mail address."""

import secrets
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from core.errors import RefusalError
from shops.mail import tell, tell_owners
from shops.models import Invitation, Membership, Shop
from shops.models.access import digest_of
from shops.team import role_phrase, team_change

VALID_DAYS = 7
MAX_INVITATIONS = 20


def invite(shop: Shop, sender: User, email: str, role: Membership.Role, *, site: str) -> str:
    """The link, which replaces any earlier one for this address. `site` is the store's address."""
    email, secret, now = email.lower(), secrets.token_urlsafe(32), timezone.now()
    with team_change(shop):
        if shop.memberships.filter(user__email=email).exists():
            raise RefusalError(f"{email} is already on the team.")
        (shop.invitations.filter(email=email) | shop.invitations.filter(expires__lte=now)).delete()
        if shop.invitations.count() >= MAX_INVITATIONS:
            raise RefusalError(f"{MAX_INVITATIONS} invitations are open. Withdraw one first.")
        shop.invitations.create(
            sender=sender,
            email=email,
            role=role,
            digest=digest_of(secret),
            expires=now + timedelta(days=VALID_DAYS),
        )
    link = site.rstrip("/") + reverse("invitation", args=[secret])
    if sends_invitations(shop):
        tell(
            email,
            f"Join {shop.name}",
            f"{sender} invites you to be {role_phrase(role)} of {shop.name}.\n\n{link}\n\n"
            f"The link works once, within {VALID_DAYS} days.",
        )
    return link


def sends_invitations(shop: Shop) -> bool:
    """Anyone can open a shop, and could then have the store send mail to strangers."""
    return shop.status == Shop.Status.APPROVED


def withdraw(invitation: Invitation) -> None:
    invitation.delete()


def find_invitation(secret: str) -> Invitation:
    found = Invitation.objects.select_related("shop").filter(digest=digest_of(secret)).first()
    if found is None:
        raise RefusalError("This invitation has been used or withdrawn, or the link is incomplete.")
    if found.has_expired:
        raise RefusalError("This invitation has expired. Ask the shop for a new one.")
    return found


def accept(secret: str, user: User) -> Shop:
    shop = find_invitation(secret).shop
    with team_change(shop):
        invitation = find_invitation(secret)  # someone else may have been first
        if shop.memberships.filter(user=user).exists():
            raise RefusalError(f"You are already on the team of {shop.name}. The link still works.")
        tell_owners(
            shop,
            f"{user} is now {role_phrase(invitation.role)} of {shop.name}",
            f"They used the invitation that {invitation.sender} made for {invitation.email}.",
        )
        shop.memberships.create(user=user, role=invitation.role)
        invitation.delete()
    return shop
