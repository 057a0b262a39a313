from django.db import models

from shops.models import Shop


class Category(models.Model):
    """A branch of the store's tree, or a signpost where one used to be."""

    name = models.CharField(max_length=100)
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="children")
    # An edit leaves a signpost, so that later uploads and old addresses follow it.
    is_signpost = models.BooleanField(default=False, db_default=False)
    successor = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", help_text="Where a signpost points."
    )


class ShopCategory(models.Model):
    """Where one of a shop's own category paths goes. Only the operator ever changes it."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", db_index=False)
    path = models.TextField()
    category = models.ForeignKey(Category, models.PROTECT, null=True, related_name="+")
    refile_from = models.BigIntegerField(
        null=True, help_text="After an edit, the first listing id that may have yet to follow it."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "path"], name="one_place_per_path")]
