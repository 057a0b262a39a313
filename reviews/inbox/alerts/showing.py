"""A shop's alerts: which are open, what they say, and dismissing one."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.models import Listing
from core.sentences import fill
from reviews.aspects.kinds import Aspect
from reviews.aspects.names import ASPECT_NAMES
from reviews.inbox.alerts.turning import RECENT_DAYS
from reviews.models.inbox import Alert
from shops.models import Shop

# An alert shows for this long, and meanwhile its listing gets no other. So no review is behind two.
QUIET_FOR = timedelta(days=RECENT_DAYS)


def open_alerts(shop: Shop) -> QuerySet[Alert]:
    alerts = shop.review_alerts.filter(is_dismissed=False, raised__gt=timezone.now() - QUIET_FOR)
    return alerts.select_related("listing").order_by("-raised", "-recent_displeased", "pk")


def dismiss_alert(listing: Listing) -> None:
    Alert.objects.filter(listing=listing).update(is_dismissed=True)


def evidence(alert: Alert) -> str:
    counts = fill(
        _(
            "Negative or neutral reviews: %(bad)s of the latest %(recent)s, against"
            " %(bad_before)s of the %(earlier)s before them."
        ),
        bad=alert.recent_displeased,
        recent=alert.recent,
        bad_before=alert.earlier_displeased,
        earlier=alert.earlier,
    )
    if alert.aspect is None:
        return counts
    cause = _("Complaints rose most about: %(aspect)s.")
    return f"{counts} {fill(cause, aspect=ASPECT_NAMES[Aspect(alert.aspect)])}"
