"""The operator's decisions."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from catalog.cards import catalog_write
from core.bulk import in_turns, insert_rows
from reviews.models import Review
from reviews.models.moderation import Decision, Report
from reviews.writing.counting import recount
from reviews.writing.twins import settle_twins
from reviews.writing.wording import tidy

LONGEST_REASON = 300
OUTCOMES = {
    Decision.Action.PUBLISH: Review.Status.PUBLISHED,
    Decision.Action.REMOVE: Review.Status.REMOVED,
}
_BATCH = 400


def held_reviews() -> QuerySet[Review]:
    return Review.objects.filter(status=Review.Status.HELD)


def reported_reviews() -> QuerySet[Review]:
    return Review.objects.filter(id__in=Report.objects.filter(is_open=True).values("review"))


def decide(
    review_ids: Iterable[int],
    action: Decision.Action,
    by: User,
    *,
    reason: str = "",
    seen: datetime | None = None,
) -> int:
    """Publishes or removes, and closes the reports. Gives how many were decided.

    Words that were edited after the operator had `seen` them are not published.
    """
    reason, decided = tidy(reason, LONGEST_REASON), 0
    for batch in in_turns(sorted(set(review_ids)), _BATCH):
        chosen = Review.objects.filter(id__in=batch)
        if seen and action == Decision.Action.PUBLISH:
            chosen = chosen.exclude(edited__gt=seen)
        with catalog_write():
            reviews = list(chosen.only("shop", "listing", "user", "doubt"))
            now = timezone.now()
            insert_rows(
                Decision,
                ("review", "doubt", "user", "action", "note", "time"),
                ((each.id, each.doubt, by.id, action.value, reason, now) for each in reviews),
            )
            chosen.update(status=OUTCOMES[action], doubt="")
            Report.objects.filter(review__in=chosen, is_open=True).update(is_open=False)
            recount(reviews)
            settle_twins(Q(user__in={each.user_id for each in reviews}))
        decided += len(reviews)
    return decided


def remove_reply(review_id: int, by: User) -> None:
    with catalog_write():
        answered = Review.objects.filter(id=review_id).exclude(reply="")
        if review := answered.first():
            review.decisions.create(user=by, action=Decision.Action.REMOVE_REPLY, note=review.reply)
            answered.update(reply="", replied=None)
