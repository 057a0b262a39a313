from django.db import models
from django.db.models import Q

from catalog.models import Listing
from reviews.models.reviews import Review
from shops.models import Shop


class Mention(models.Model):
    """What one review says about one aspect."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="mentions", db_index=False)
    aspect = models.PositiveSmallIntegerField(help_text="A `reviews.aspects.kinds.Aspect`.")
    sentiment = models.PositiveSmallIntegerField(choices=Review.Sentiment)
    quote = models.CharField(max_length=300, help_text="The writer's own words.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["review", "aspect"], name="each_aspect_once")
        ]


class Summary(models.Model):
    """The published reviews of a listing or, without one, of a shop, counted ahead of any page."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", db_index=False)
    listing = models.OneToOneField(Listing, models.CASCADE, null=True, related_name="+")
    counts = models.JSONField(help_text="How many there are of each `reviews.aspects.counts` key.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["shop"], condition=Q(listing=None), name="one_shop_summary"
            )
        ]


class Highlight(models.Model):
    """A review that a summary quotes about an aspect or, without one, shows among its newest.

    It points at the review and copies none of its words, which may be changed or erased.
    """

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", db_index=False)
    listing = models.ForeignKey(
        Listing, models.CASCADE, null=True, related_name="+", db_index=False
    )
    review = models.ForeignKey(Review, models.CASCADE, related_name="highlights")
    aspect = models.PositiveSmallIntegerField(null=True)

    class Meta:
        indexes = [models.Index(fields=["listing", "shop"], name="highlights_of_subject")]
