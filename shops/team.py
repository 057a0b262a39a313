"""Who works in a shop. A shop that has an owner always keeps one."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from accounts.models import User
from core.errors import RefusalError
from shops.mail import tell_owners
from shops.models import Membership, Shop


@contextmanager
def team_change(shop: Shop) -> Iterator[None]:
    """Changes take turns, or two owners could remove each other at once."""
    with transaction.atomic():
        Shop.objects.select_for_update(no_key=True).get(id=shop.id)
        yield


def change_role(member: Membership, role: Membership.Role, *, by: User) -> None:
    shop = member.shop
    with team_change(shop):
        if not shop.memberships.filter(id=member.id).exclude(role=role).exists():
            return
        news = f"{member.user} is now {role_phrase(role)} of {shop.name}"
        tell_owners(shop, news, f"{by} changed the role. See the team under Settings.")
        if role != Membership.Role.OWNER:
            _end_ownership(member)
        shop.memberships.filter(id=member.id).update(role=role)


def remove_member(member: Membership, *, by: User) -> None:
    shop = member.shop
    with team_change(shop):
        cause = "It was their own choice." if by == member.user else f"{by} removed them."
        tell_owners(shop, f"{member.user} has left {shop.name}", cause)
        _end_ownership(member)
        shop.memberships.filter(id=member.id).delete()


def role_phrase(role: str) -> str:
    return "an owner" if role == Membership.Role.OWNER else "on the staff"


def _end_ownership(member: Membership) -> None:
    shop = member.shop
    if list(shop.memberships.filter(role=Membership.Role.OWNER)) == [member]:
        raise RefusalError("A shop needs an owner. Make someone else an owner first.")
    shop.tokens.filter(user=member.user).delete()
    shop.invitations.filter(sender=member.user).delete()
