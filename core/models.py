from django.db import models
from django.utils import timezone


class Store(models.Model):
    """The store's own settings: a single row."""

    name = models.CharField(max_length=80, default="Marketplace")
    currency = models.CharField(max_length=3)
    notice = models.CharField(max_length=300, blank=True, help_text="Shown on every page.")
    shops_changed = models.DateTimeField(
        default=timezone.now, help_text="When a shop's name, status or delivery last did."
    )
    weight_bounds = models.JSONField(
        default=dict, help_text="The lowest and highest percent of each weight in suggestions."
    )

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_store")]
