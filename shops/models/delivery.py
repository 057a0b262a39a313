from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from shops.models.shops import Shop


class DeliveryRule(models.Model):
    """One way to get an order, in one zone. `shops.delivery.options` applies the rules."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="delivery_rules")
    name = models.CharField(max_length=60)
    is_pickup = models.BooleanField(default=False)
    note = models.CharField(max_length=200, blank=True)

    countries = models.JSONField(default=list, help_text="ISO codes. None: every country.")
    towns = models.JSONField(default=list)
    postcodes = models.JSONField(default=list, help_text="Codes, prefixes with *, and ranges.")

    per_order = models.PositiveBigIntegerField(default=0)
    per_item = models.PositiveBigIntegerField(default=0)
    per_bulky_item = models.PositiveBigIntegerField(default=0)
    takes_bulky = models.BooleanField(default=True)
    free_from = models.PositiveBigIntegerField(null=True, help_text="The goods' total.")

    min_days = models.PositiveSmallIntegerField()
    max_days = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(condition=Q(min_days__lte=F("max_days")), name="days_in_order")
        ]

    @property
    def days_text(self) -> str:
        if not self.max_days:
            return _("Same day")
        days = {"fewest": self.min_days, "number": self.max_days}
        if self.min_days < self.max_days:
            return (
                ngettext(
                    "%(fewest)s–%(number)s working days",
                    "%(fewest)s–%(number)s working days",
                    self.max_days,
                )
                % days
            )
        return ngettext("%(number)s working day", "%(number)s working days", self.max_days) % days
