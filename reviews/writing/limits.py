"""How often one person may write, mark and report."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from core.errors import PassingError
from reviews.models.moderation import Deed

MOST_IN_AN_HOUR = {"write": 30, "mark": 60, "report": 20}


class TooOftenError(PassingError):
    pass


def count_deed(user: User, kind: str) -> None:
    """Call inside `catalog_write`, so that requests sent at once are counted too."""
    deeds = Deed.objects.filter(user=user)
    deeds.filter(time__lt=timezone.now() - timedelta(hours=1)).delete()
    if deeds.filter(kind=kind).count() >= MOST_IN_AN_HOUR[kind]:
        raise TooOftenError(_("You have done this very often. Please try again in an hour."))
    Deed.objects.create(user=user, kind=kind)
