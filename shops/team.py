"""Who works in a shop. A shop that has an owner always keeps one."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from core.errors import RefusalError
from core.locales import in_store_language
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
        with in_store_language():
            how = _("%(user)s changed the role. See the team under Settings.") % {"user": by}
            tell_owners(shop, role_news(shop, member.user, role), how)
        if role != Membership.Role.OWNER:
            _end_ownership(member)
        shop.memberships.filter(id=member.id).update(role=role)


def remove_member(member: Membership, *, by: User) -> None:
    shop = member.shop
    with team_change(shop):
        with in_store_language():
            names = {"user": member.user, "shop": shop.name}
            cause = _("%(user)s removed them.") % {"user": by}
            if by == member.user:
                cause = _("It was their own choice.")
            tell_owners(shop, _("%(user)s has left %(shop)s") % names, cause)
        _end_ownership(member)
        shop.memberships.filter(id=member.id).delete()


def role_news(shop: Shop, user: User, role: str) -> str:
    names = {"user": user, "shop": shop.name}
    if role == Membership.Role.OWNER:
        return _("%(user)s is now an owner of %(shop)s") % names
    return _("%(user)s is now on the staff of %(shop)s") % names


def _end_ownership(member: Membership) -> None:
    shop = member.shop
    if list(shop.memberships.filter(role=Membership.Role.OWNER)) == [member]:
        raise RefusalError(_("A shop needs an owner. Make someone else an owner first."))
    shop.tokens.filter(user=member.user).delete()
    shop.invitations.filter(sender=member.user).delete()
