"""Other packages import the rest of the models from their own modules."""

from reviews.models import grades, inbox, moderation, sentiment
from reviews.models.aspects import Mention
from reviews.models.reviews import Review

__all__ = ["Mention", "Review", "grades", "inbox", "moderation", "sentiment"]
