from typing import ClassVar, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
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
        REPLACED = 3, gettext_lazy("Replaced by another of the writer's reviews")

    class Doubt(models.TextChoices):
        """Why it is held."""

        COPY = "copy", gettext_lazy("Copies another review")
        BURST = "burst", gettext_lazy("One of a burst from new accounts")
        STAFF = "staff", gettext_lazy("Its writer works for this shop or a rival")
        REWRITTEN = "rewritten", gettext_lazy("Replaces one that was held, reported or removed")
        IMPORTED = "imported", gettext_lazy("Not published in the imported file")

    key = models.CharField(max_length=32, unique=True, help_text="Knows it in a repeated import.")
    shop = models.ForeignKey(Shop, models.PROTECT, related_name="reviews", db_index=False)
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
    doubt = models.CharField(max_length=10, choices=Doubt, blank=True, default="", db_default="")
    copy_of = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", db_index=False
    )
    is_written_here = models.BooleanField(
        default=False, db_default=False, help_text="Or edited here. No import changes it."
    )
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
        indexes = [
            models.Index(fields=["id"], condition=Q(is_read=False), name="to_read"),
            models.Index(fields=["shop", "listing", "status"], name="reviews_of_subject"),
            models.Index(fields=["id"], condition=Q(status=1), name="held_reviews"),
            models.Index(fields=["user"], condition=Q(status=3), name="replaced_reviews"),
            models.Index(fields=["copy_of"], condition=Q(copy_of__isnull=False), name="copies"),
            models.Index(
                fields=["shop", "time"], condition=Q(is_written_here=True), name="written_lately"
            ),
            # For the seller's inbox, which then counts and pages without reading whole rows.
            models.Index(
                *("shop", "status", Coalesce("edited", "time")),
                *("sentiment", "listing", "replied", "edited"),
                name="shops_latest_reviews",
            ),
        ]
        constraints = [
            models.CheckConstraint(condition=Q(rating__range=(1, 5)), name="one_to_five_stars"),
            models.UniqueConstraint(
                fields=["user", "listing"],
                condition=Q(is_written_here=True),
                name="one_review_of_a_listing",
            ),
            models.UniqueConstraint(
                fields=["user", "shop"],
                condition=Q(is_written_here=True, listing=None),
                name="one_review_of_a_shop",
            ),
        ]


# As files and the API name them.
STATUS_WORDS = {each.value: each.name.lower() for each in Review.Status}
