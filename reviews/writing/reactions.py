"""What readers can do with a review: mark it helpful, or report it."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from catalog.cards import catalog_write
from catalog.models import Listing
from core.errors import RefusalError
from reviews.aspects.summarising import requote
from reviews.models import Review
from reviews.models.moderation import Report
from reviews.writing.limits import count_deed
from reviews.writing.staff import NotAllowedError, has_a_stake, is_insider
from reviews.writing.wording import tidy
from shops.models import Shop

LONGEST_NOTE = 500


def shown_reviews() -> QuerySet[Review]:
    is_listed = Exists(Listing.objects.public().filter(id=OuterRef("listing")))
    return Review.objects.published().filter(
        Q(listing=None) | is_listed, shop__status=Shop.Status.APPROVED
    )


def mark_helpful(user: User, review: Review, *, is_helpful: bool) -> None:
    if is_helpful and review.user_id == user.id:
        raise NotAllowedError(_("You cannot mark your own review as helpful."))
    if is_helpful and has_a_stake(user.id, [review.shop_id]):
        raise NotAllowedError(
            _("People who work for a shop cannot mark reviews of it or of its rivals.")
        )
    with catalog_write():
        stored = _still_shown(review)
        mark = review.marks.filter(user=user)
        if not is_helpful:
            mark.delete()
        elif not mark.exists():
            count_deed(user, "mark")
            review.marks.create(user=user)
        review.helpful = review.marks.count()
        if stored.exclude(helpful=review.helpful).update(helpful=review.helpful):
            requote(stored.get())  # the most helpful are quoted first


def report_review(user: User, review: Review, reason: str, note: str = "") -> None:
    """However many report it, it stays public until the operator decides."""
    note = tidy(note, LONGEST_NOTE)
    if review.user_id == user.id:
        raise NotAllowedError(_("This is your own review. You can edit or delete it."))
    if reason == Report.Reason.OTHER and not note:
        raise RefusalError(_("Say what is wrong with this review."))
    with catalog_write():
        _still_shown(review)
        if review.reports.filter(user=user).exists():
            raise RefusalError(_("You have already reported this review."))
        count_deed(user, "report")
        is_from_shop = is_insider(user.id, [review.shop_id])
        review.reports.create(user=user, reason=reason, note=note, is_from_shop=is_from_shop)


def _still_shown(review: Review) -> QuerySet[Review]:
    stored = Review.objects.published().filter(id=review.id)
    if not stored.exists():
        raise RefusalError(_("This review is no longer public."))
    return stored
