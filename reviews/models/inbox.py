from django.db import models
from django.db.models import Q
from django.utils import timezone

from catalog.models import Listing
from orders.models import Message
from reviews.models.reviews import Review
from shops.models import Shop


class MessageReading(models.Model):
    """What a worker found in a shopper's message and in those just before it."""

    message = models.OneToOneField(
        Message, models.CASCADE, primary_key=True, related_name="reading"
    )
    sentiment = models.PositiveSmallIntegerField(choices=Review.Sentiment)
    aspects = models.PositiveSmallIntegerField(help_text="One bit for each `Aspect`.")
    unhappy_after = models.DateField(
        null=True, help_text="If it asks for its parcel: the last day on which that is on time."
    )


class SetAside(models.Model):
    """A review that needs no answer, until its writer changes it."""

    review = models.OneToOneField(
        Review, models.CASCADE, primary_key=True, related_name="set_aside"
    )
    time = models.DateTimeField(default=timezone.now)


class StoredTrend(models.Model):
    """Only for a shop or a listing with too many reviews to count during a request."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+")
    listing = models.ForeignKey(Listing, models.CASCADE, null=True, related_name="+")
    reviews = models.PositiveIntegerField(help_text="How many it had then.")
    counts = models.JSONField(help_text="A `reviews.inbox.trends.counting.Tally` for each period.")
    counted = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["listing"], name="one_trend_per_listing"),
            models.UniqueConstraint(
                fields=["shop"], condition=Q(listing=None), name="one_trend_per_shop"
            ),
        ]


class Alert(models.Model):
    """The last time that a listing's reviews turned for the worse."""

    listing = models.OneToOneField(Listing, models.CASCADE, primary_key=True, related_name="+")
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="review_alerts")
    raised = models.DateTimeField(default=timezone.now)
    recent = models.PositiveIntegerField()
    recent_displeased = models.PositiveIntegerField(help_text="Negative or neutral.")
    earlier = models.PositiveIntegerField()
    earlier_displeased = models.PositiveIntegerField()
    aspect = models.PositiveSmallIntegerField(null=True, help_text="The `Aspect` behind it.")
    mailed = models.DateTimeField(null=True)
    is_dismissed = models.BooleanField(default=False)
