from django.db import models

from reviews.models.reviews import Review


class UnsureReview(models.Model):
    """A review with no stars that the SVM could not settle when it came."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="+")
    answered_by = models.TextField(blank=True, help_text="The transformer that has decided it.")


class TransformerAnswer(models.Model):
    """A transformer's chances for a text, were the three classes equally common."""

    key = models.CharField(max_length=32, primary_key=True, help_text="Digests model and text.")
    negative = models.FloatField()
    neutral = models.FloatField()
    positive = models.FloatField()


class TransformerState(models.Model):
    """How the last use of a transformer went."""

    model = models.TextField(unique=True, help_text="Its hub name or folder.")
    device = models.CharField(max_length=40, blank=True)
    texts_read = models.PositiveBigIntegerField(default=0)
    problem = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    retry_at = models.DateTimeField(null=True)
