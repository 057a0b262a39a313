from django.db import models

from reviews.models.reviews import Review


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
