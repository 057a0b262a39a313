from django.conf import settings
from django.db import models

from shops.models.shops import Shop


class PayoutAccount(models.Model):
    """Where the shop's money goes. Apart from Shop, so that no public page ever loads it."""

    shop = models.OneToOneField(Shop, models.CASCADE, related_name="payout_account")
    holder = models.CharField(max_length=200)
    number = models.CharField(max_length=60, help_text="An IBAN, or another account number.")
    bank = models.CharField(max_length=200, blank=True)
    changed = models.DateTimeField()
    changed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    @property
    def masked_number(self) -> str:
        """Never more than half of it."""
        compact = self.number.replace(" ", "")
        return f"•••• {compact[len(compact) - min(4, len(compact) // 2) :]}"
