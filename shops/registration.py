"""Opening, approving and suspending shops."""

from collections.abc import Callable

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from accounts.models import User
from core.errors import RefusalError
from shops.models import Membership, Shop

MAX_WAITING_SHOPS = 3

_listeners: list[Callable[[Shop], None]] = []


def on_shop_changed(listener: Callable[[Shop], None]) -> None:
    _listeners.append(listener)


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
        raise RefusalError("A shop's name needs at least one letter or digit.")
    return Shop(slug=slug, name=name[:80], status=status)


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
        raise RefusalError(f"You already have {MAX_WAITING_SHOPS} shops waiting for approval.")
    shop = new_shop(name, Shop.Status.PENDING)
    shop.description = description
    try:
        with transaction.atomic():
            shop.save()
            add_owner(shop, owner)
    except IntegrityError:
        raise RefusalError("A shop with this name exists already. Choose another.") from None
    return shop


def add_owner(shop: Shop, owner: User) -> None:
    Membership.objects.get_or_create(shop=shop, user=owner)


def set_status(shop: Shop, status: Shop.Status) -> None:
    shop.status = status
    shop.save(update_fields=["status"])
    for listener in _listeners:
        listener(shop)
