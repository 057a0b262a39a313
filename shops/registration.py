"""Opening, approving and suspending shops."""

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from accounts.models import User
from core.errors import RefusalError
from core.locales import in_store_language
from shops.changes import announce_change
from shops.mail import tell_operators, tell_owners
from shops.models import Membership, Shop

MAX_WAITING_SHOPS = 3
_NAME_TAKEN = gettext_lazy("A shop with this name exists already. Choose another.")


def shop_slug(name: str) -> str:
    """How a shop is named in addresses, commands and files, whatever its letter case."""
    return slugify(name, allow_unicode=True)[:60]


def find_shop(name: str) -> Shop:
    if shop := Shop.objects.filter(slug=shop_slug(name)).first():
        return shop
    raise RefusalError(f"There is no shop called {name!r}.")


def new_shop(name: str, status: Shop.Status) -> Shop:
    """A shop that is not saved yet."""
    if not (slug := shop_slug(name)):
        raise RefusalError(_("A shop's name needs at least one letter or digit."))
    return Shop(slug=slug, name=name[:80], status=status)


def check_name(name: str, shop: Shop) -> None:
    """No shop may pass itself off as another."""
    alike = Q(slug=new_shop(name, Shop.Status.PENDING).slug) | Q(name__iexact=name)
    if Shop.objects.filter(alike).exclude(id=shop.id).exists():
        raise RefusalError(str(_NAME_TAKEN))


def shop_for_import(name: str) -> Shop:
    """The operator's own import needs no approval. A new shop is saved by the importer."""
    title = name.replace("-", " ").replace("_", " ").title() if name.islower() else name
    shop = new_shop(name, Shop.Status.APPROVED)
    shop.name = title[:80]
    shop = Shop.objects.filter(slug=shop.slug).first() or shop
    # Anyone can sign up under any name, and would then see the file's costs.
    if shop.status == Shop.Status.PENDING and (member := shop.memberships.first()):
        raise RefusalError(
            f"{shop.slug} was opened by {member.user} and is waiting for approval. "
            "Approve it first, or use another name."
        )
    return shop


def open_shop(owner: User, name: str, description: str) -> Shop:
    """Nothing of the new shop is public until an admin approves it."""
    if owner.memberships.filter(shop__status=Shop.Status.PENDING).count() >= MAX_WAITING_SHOPS:
        raise RefusalError(
            ngettext(
                "You already have %(number)s shop waiting for approval.",
                "You already have %(number)s shops waiting for approval.",
                MAX_WAITING_SHOPS,
            )
            % {"number": MAX_WAITING_SHOPS}
        )
    shop = new_shop(name, Shop.Status.PENDING)
    shop.description = description
    check_name(name, shop)
    try:
        with transaction.atomic():
            shop.save()
            add_owner(shop, owner)
    except IntegrityError:
        raise RefusalError(str(_NAME_TAKEN)) from None
    with in_store_language():
        names = {"shop": shop.name, "user": owner}
        tell_operators(
            _("%(shop)s is waiting for approval") % names,
            _("%(user)s has opened %(shop)s. You find it in the dashboard, under Shops.") % names,
        )
    return shop


def add_owner(shop: Shop, owner: User) -> None:
    shop.memberships.update_or_create(user=owner, defaults={"role": Membership.Role.OWNER})


def set_status(shop: Shop, status: Shop.Status, reason: str = "") -> None:
    """`reason` is shown to the shop's team while it is suspended."""
    shop.status, shop.suspension = status, reason if status == Shop.Status.SUSPENDED else ""
    standing = {"status": shop.status, "suspension": shop.suspension}
    # A repeated request sends no second mail, but does finish a refresh that was cut off.
    if Shop.objects.filter(id=shop.id).exclude(**standing).update(**standing):
        _tell_of_status(shop)
    announce_change(shop, of_status=True)


def _tell_of_status(shop: Shop) -> None:
    names = {"shop": shop.name, "reason": shop.suspension}
    with in_store_language():
        if shop.status == Shop.Status.APPROVED:
            body = _("Shoppers can now see its offers.")
            tell_owners(shop, _("%(shop)s is approved") % names, body)
        elif shop.status == Shop.Status.SUSPENDED:
            body = _(
                "Shoppers no longer see it. Nothing has been deleted.\n\nThe reason: %(reason)s"
            )
            tell_owners(shop, _("%(shop)s is suspended") % names, body % names)
