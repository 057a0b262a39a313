from django.db import models

from catalog.models.categories import Category
from shops.models import mean_rating


class Product(models.Model):
    """What shoppers see. Every field is derived from the listings, by `catalog.cards`."""

    title = models.CharField(max_length=1000, blank=True, help_text="Empty unless it is public.")
    brand = models.CharField(max_length=200, blank=True)
    category = models.ForeignKey(Category, models.PROTECT, null=True, related_name="+")
    picture = models.CharField(max_length=32, blank=True)

    price = models.BigIntegerField(null=True, help_text="The best offer's; null with no offer.")
    shop_name = models.CharField(max_length=80, blank=True, help_text="The best offer's.")
    shop_lean = models.FloatField(default=0, db_default=0, help_text="Its shop's sentiment_lean.")
    condition = models.CharField(max_length=12, blank=True, help_text="The best offer's.")
    shop_count = models.PositiveIntegerField(default=0)
    in_stock = models.BooleanField(default=False)
    saving = models.FloatField(default=0, help_text="Share below the next shop's like offer.")
    options_key = models.BigIntegerField(
        default=0, db_default=0, help_text="Changes with the options that can be had."
    )

    rating_count = models.PositiveIntegerField(default=0)
    rating_sum = models.FloatField(default=0)
    opinion_count = models.PositiveIntegerField(default=0)
    polarity_sum = models.FloatField(default=0)

    # Keeps old addresses working after all the listings have moved to another product.
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    @property
    def rating(self) -> float | None:
        return mean_rating(self.rating_sum, self.rating_count)


class CatalogChange(models.Model):
    """Tells every web process which products to read again. Written under the catalog's lock."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="+", db_index=False)
    reworded = models.BooleanField(help_text="Whether the searchable text changed too.")
    time = models.DateTimeField()
