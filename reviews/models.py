from django.conf import settings
from django.db import models
from django.db.models import Q

from catalog.models import Listing
from shops.models import Shop


class Review(models.Model):
    """A rating, a text or both, about a listing or, without one, about the shop itself."""

    class Sentiment(models.IntegerChoices):
        NEGATIVE = 0
        NEUTRAL = 1
        POSITIVE = 2

    key = models.CharField(max_length=32, unique=True, help_text="Knows it in a repeated import.")
    shop = models.ForeignKey(Shop, models.PROTECT, related_name="reviews")
    listing = models.ForeignKey(Listing, models.PROTECT, null=True, related_name="reviews")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    external_id = models.CharField(max_length=200, blank=True)
    source = models.CharField(max_length=200, blank=True)
    time = models.DateTimeField(null=True)
    rating = models.FloatField(null=True)
    title = models.CharField(max_length=500, blank=True)
    text = models.TextField(blank=True)

    # Null for a review with no stars until a classifier is live.
    sentiment = models.PositiveSmallIntegerField(choices=Sentiment, null=True)
    polarity = models.FloatField(null=True, help_text="From -1 to 1.")

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(rating__range=(1, 5)), name="one_to_five_stars")
        ]
