from django.db import models

from catalog.models.listings import Listing
from core.fetching.addresses import shown_address
from shops.models import Shop


class PictureSource(models.Model):
    """What came of loading one web address, or one of a shop's paths."""

    key = models.CharField(max_length=32, unique=True, help_text="A digest of the address.")
    name = models.CharField(max_length=32, blank=True, help_text="Of our copy, if we have one.")
    problem = models.CharField(max_length=200, blank=True)
    failing_since = models.DateTimeField(null=True)
    retry_at = models.DateTimeField(null=True, help_text="Null unless the problem may pass.")


class PictureFailure(models.Model):
    """An image that a listing names and does not have, for its seller to see."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="picture_failures")
    listing = models.ForeignKey(Listing, models.CASCADE, related_name="picture_failures")
    image = models.TextField()
    problem = models.CharField(max_length=200)
    retry_at = models.DateTimeField(null=True)

    @property
    def shown_image(self) -> str:
        return shown_address(self.image)
