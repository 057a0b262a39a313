"""Creating a store, and reading and changing its settings."""

from babel.numbers import is_currency
from django.conf import settings
from django.utils import timezone
from filelock import FileLock

from core import schema
from core.errors import RefusalError
from core.models import Store
from core.refreshing import Refreshing


def _read_store() -> Store:
    return Store.objects.get_or_create(id=1, defaults={"currency": settings.CURRENCY or "USD"})[0]


current_store = Refreshing(_read_store)


def describe_store(*, name: str, notice: str) -> None:
    Store.objects.filter(id=current_store.get().id).update(name=name, notice=notice)
    current_store.forget()


def mark_shops_changed() -> None:
    """Every process reads this row anyway, and so learns when to read the shops again."""
    Store.objects.update(shops_changed=timezone.now())
    current_store.forget()


def open_store(*, upgrade: bool = False) -> None:
    """Create the store if it is new. An existing one is migrated only when `upgrade` is set."""
    if settings.CURRENCY and not is_currency(settings.CURRENCY):
        raise RefusalError(f"MARKETPLACE_CURRENCY={settings.CURRENCY} is not an ISO currency code.")
    with FileLock(settings.HOME / "migrate.lock"):
        if schema.is_new() or (upgrade and not schema.is_up_to_date()):
            schema.migrate()
        elif not schema.is_up_to_date():
            raise RefusalError("The database is out of date. Run `migrate` or `up` first.")
        currency = current_store.get().currency
    if settings.CURRENCY not in ("", currency):
        raise RefusalError(
            f"This store keeps its money in {currency}, fixed when it was created; "
            f"MARKETPLACE_CURRENCY={settings.CURRENCY} cannot change it."
        )
