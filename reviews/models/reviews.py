from typing import ClassVar, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy, pgettext_lazy

from catalog.models import Listing
from shops.models import Shop


class ReviewQuerySet(models.QuerySet["Review"]):
    def published(self) -> Self:
        """The only ones that are shown, counted or learned from."""
        return self.filter(status=Review.Status.PUBLISHED)


class Review(models.Model):
    """A rating, a text or both, about a listing or, without one, about the shop itself."""

    class Sentiment(models.IntegerChoices):
        NEGATIVE = 0, pgettext_lazy("reviews", "Negative")
        NEUTRAL = 1, pgettext_lazy("reviews", "Neutral")
        POSITIVE = 2, pgettext_lazy("reviews", "Positive")

    class Status(models.IntegerChoices):
        PUBLISHED = 0, pgettext_lazy("reviews", "Published")
        HELD = 1, gettext_lazy("Waiting to be checked")
        REMOVED = 2, pgettext_lazy("reviews", "Removed")

    key = models.CharField(max_length=32, unique=True, help_text="Knows it in a repeated import.")
    shop = models.ForeignKey(Shop, models.PROTECT, related_name="reviews")
    listing = models.ForeignKey(Listing, models.PROTECT, null=True, related_name="reviews")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    external_id = models.CharField(max_length=200, blank=True)
    source = models.CharField(max_length=200, blank=True)
    time = models.DateTimeField(null=True)
    edited = models.DateTimeField(null=True, help_text="When its writer last changed it.")
    rating = models.FloatField(null=True)
    title = models.CharField(max_length=500, blank=True)
    text = models.TextField(blank=True)

    status = models.PositiveSmallIntegerField(choices=Status, default=0, db_default=0)
    is_verified = models.BooleanField(default=False, db_default=False)
    helpful = models.PositiveIntegerField(default=0, db_default=0, help_text="How many said so.")
    reply = models.TextField(blank=True, default="", db_default="", help_text="The shop's.")
    replied = models.DateTimeField(null=True)

    # False until `reviews.reading` has found the sentiment and aspects of its present words.
    is_read = models.BooleanField(default=False, db_default=False)
    # Null for a review with no stars until a classifier has read it.
    sentiment = models.PositiveSmallIntegerField(choices=Sentiment, null=True)
    polarity = models.FloatField(null=True, help_text="From -1 to 1.")

    objects: ClassVar = ReviewQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(is_read=False), name="to_read")]
        constraints = [
            models.CheckConstraint(condition=Q(rating__range=(1, 5)), name="one_to_five_stars")
        ]
