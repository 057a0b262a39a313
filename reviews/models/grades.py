from django.db import models
from django.utils import timezone

from shops.models import Shop


class Grading(models.Model):
    """One night's grading of all shops."""

    class Outcome(models.TextChoices):
        MODEL_WON = "model_won"
        MEAN_WON = "mean_won"
        TOO_LITTLE_DATA = "too_little_data"

    time = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField()
    outcome = models.CharField(max_length=15, choices=Outcome)
    cases = models.PositiveIntegerField(help_text="A shop on a day, with its next buyers' stars.")
    held_out = models.PositiveIntegerField(help_text="Of those, the later ones.")
    marks = models.JSONField(help_text="Held-out scores, by method.")
    model = models.JSONField(help_text="The live method's weights and limits.")
    typical = models.JSONField(help_text="By feature, where enough shops have it to hide each.")

    @property
    def method(self) -> str:
        return "svm" if self.outcome == self.Outcome.MODEL_WON else "mean"


class Assessment(models.Model):
    """A shop's latest grade, public or not. Only `Shop.grade` is shown to shoppers."""

    shop = models.OneToOneField(Shop, models.CASCADE, related_name="+")
    grading = models.ForeignKey(Grading, models.PROTECT, related_name="assessments")
    grade = models.CharField(max_length=7, choices=Shop.Grade, blank=True)
    score = models.FloatField(null=True, help_text="In stars. Null with no verified rating.")
    figures = models.JSONField(help_text="By feature: [its own figure, its effect in stars].")


class ShelfReading(models.Model):
    """A shop's offers in one week. The catalog keeps no history of list prices or of ages."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", db_index=False)
    week = models.PositiveIntegerField(help_text="Since 1970.")
    time = models.DateTimeField(help_text="Of that week's last reading.")
    price_to_rivals = models.FloatField(null=True)
    price_to_list = models.FloatField(null=True)
    discounted = models.FloatField(null=True)
    stock_age = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "week"], name="one_reading_a_week")]
