"""The customers named in imported files."""

from collections.abc import Iterable

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.utils import timezone

from accounts.models import User
from core.bulk import insert_rows


def customer_ids(references: Iterable[str]) -> dict[str, int]:
    """The user behind each reference, created if new."""
    wanted = list(dict.fromkeys(references))
    now = timezone.now()
    users = User.objects.values_list("reference", "id")
    ids = dict(users.filter(reference__in=wanted))
    if new := [reference for reference in wanted if reference not in ids]:
        insert_rows(
            User,
            ("reference", "password", "is_active", "is_staff", "date_joined"),
            ((reference, UNUSABLE_PASSWORD_PREFIX, True, False, now) for reference in new),
            unique=("reference",),
        )
        ids.update(users.filter(reference__in=new))
    return ids
