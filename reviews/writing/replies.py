"""A shop's public answer to a review."""

from django.utils import timezone
from django.utils.translation import gettext as _

from core.errors import RefusalError
from reviews.models import Review
from reviews.writing.wording import tidy

LONGEST_REPLY = 2000


def reply_to(review: Review, text: str) -> None:
    """An empty text removes the reply. The caller checks who may speak for the shop."""
    text = tidy(text, LONGEST_REPLY)
    answer = {"reply": text, "replied": timezone.now() if text else None}
    stored = Review.objects.filter(id=review.id)
    if text and not stored.published().exists():
        raise RefusalError(_("This review is not public, so it cannot be answered."))
    stored.update(**answer)
    review.refresh_from_db(fields=list(answer))
