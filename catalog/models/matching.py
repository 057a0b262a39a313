from django.db import models

from catalog.models.listings import Listing
from shops.models import Shop


class Identifier(models.Model):
    """A barcode, or a brand with a model code, by which a listing can be matched."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="identifiers")
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", db_index=False)
    value = models.TextField(db_index=True)
