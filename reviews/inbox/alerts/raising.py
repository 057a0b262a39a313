"""Raising, withdrawing and mailing the alerts about listings whose reviews have turned."""

from datetime import datetime, timedelta

import numpy as np
from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, ngettext

from core.bulk import among
from core.locales import in_store_language
from core.sentences import fill
from reviews.inbox.alerts.showing import QUIET_FOR, evidence, open_alerts
from reviews.inbox.alerts.turning import MOST_NEEDED, RECENT_DAYS, WINDOWS, aspect_behind, find_turn
from reviews.inbox.finding import changed_since, published_reviews
from reviews.models import Mention, Review
from reviews.models.inbox import Alert
from shops.mail import tell_owners
from shops.models import Shop

_DAY = timedelta(days=1)
# A turn with no bad review this new is history, as in a file of old reviews.
_STILL_NEWS = timedelta(days=14)
_BETWEEN_MAILS = timedelta(hours=1)
_MOST_IN_A_MAIL = 10


def review_alerts(shop: Shop) -> None:
    now = timezone.now()
    for alert in open_alerts(shop):  # the operator may have removed the reviews behind it
        if not _alert_for(shop, alert.listing_id, alert.raised):
            alert.delete()
    quiet = set(shop.review_alerts.filter(raised__gt=now - QUIET_FOR).values_list("pk", flat=True))
    for listing_id in sorted(_suspects(shop, now) - quiet):
        is_all_read = not Review.objects.filter(listing=listing_id, is_read=False).exists()
        if is_all_read and (found := _alert_for(shop, listing_id, now)):
            found.save()
    _mail(shop, now)


def _suspects(shop: Shop, now: datetime) -> set[int]:
    def displeased(since: datetime) -> QuerySet[Review]:
        reviews = published_reviews(shop).filter(changed_since(since), time__gt=since)
        return reviews.filter(sentiment__lt=Review.Sentiment.POSITIVE, listing__isnull=False)

    counted = displeased(now - RECENT_DAYS * _DAY).values("listing").annotate(count=Count("id"))
    several = counted.filter(count__gte=WINDOWS[0] - 1).values_list("listing", flat=True)
    return set(several) & set(displeased(now - _STILL_NEWS).values_list("listing", flat=True))


def _alert_for(shop: Shop, listing_id: int, now: datetime) -> Alert | None:
    judged = Review.objects.published().filter(listing=listing_id, sentiment__isnull=False)
    newest_first = judged.filter(time__lte=now).order_by("-time", "-id")
    rows = list(newest_first.values_list("id", "sentiment", "time")[:MOST_NEEDED])
    turn = find_turn(
        np.array([sentiment for _, sentiment, _ in rows], int),
        np.array([(now - time) / _DAY for _, _, time in rows if time]),
    )
    if turn is None:
        return None
    places = {row[0]: at for at, row in enumerate(rows)}
    complaints = Mention.objects.filter(
        review__in=among(places), sentiment=Review.Sentiment.NEGATIVE
    ).values_list("review", "aspect")
    return Alert(
        listing_id=listing_id,
        shop=shop,
        raised=now,
        recent=sum(turn.recent),
        recent_displeased=sum(turn.recent[:2]),
        earlier=sum(turn.earlier),
        earlier_displeased=sum(turn.earlier[:2]),
        aspect=aspect_behind(turn, [(places[id_], aspect) for id_, aspect in complaints]),
    )


def _mail(shop: Shop, now: datetime) -> None:
    """One letter for all that is new, so that a large import cannot flood the owners."""
    unmailed = open_alerts(shop).filter(mailed=None)
    alerts = list(unmailed)
    if not alerts or shop.review_alerts.filter(mailed__gt=now - _BETWEEN_MAILS).exists():
        return
    with transaction.atomic(), in_store_language():
        if not unmailed.update(mailed=now):  # another worker was quicker
            return
        subject = ngettext(
            "%(shop)s: reviews of %(count)s product have turned for the worse",
            "%(shop)s: reviews of %(count)s products have turned for the worse",
            len(alerts),
        )
        paragraphs = [
            f"{each.listing.title[:200]}\n{evidence(each)}" for each in alerts[:_MOST_IN_A_MAIL]
        ]
        paragraphs.append(gettext("See Inbox, under Sell, for every alert and its reviews."))
        tell_owners(shop, fill(subject, shop=shop.name, count=len(alerts)), "\n\n".join(paragraphs))
