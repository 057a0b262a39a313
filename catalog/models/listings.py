import json

from django.db import models
from django.db.models import F, Q

from catalog.models.categories import Category
from catalog.models.products import Product
from shops.models import Shop


class OrderedJSONField(models.JSONField):
    """PostgreSQL's own JSON type would sort the keys."""

    def db_type(self, connection: object) -> str:
        return "text"

    def from_db_value(self, value: str | None, expression: object, connection: object) -> object:
        if value in ("[]", "{}"):  # most are, and are read by the million
            return [] if value == "[]" else {}
        return None if value is None else json.loads(value)

    def get_db_prep_value(self, value: object, connection: object, prepared: bool = False) -> str:
        return json.dumps(value)


PUBLIC = Q(shop__status=Shop.Status.APPROVED, is_draft=False, takedown="")


class ListingQuerySet(models.QuerySet["Listing"]):
    def public(self) -> "ListingQuerySet":
        """The oldest come first, and before any that merged into their page."""
        return self.filter(PUBLIC).order_by(F("former_product").asc(nulls_first=True), "id")


class Listing(models.Model):
    """One shop's own description of a product."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="listings", db_index=False)
    key = models.TextField(help_text="How the shop's files name it.")
    # Null only inside the transaction that adds the listing, until matching has run.
    product = models.ForeignKey(Product, models.PROTECT, null=True, related_name="listings")
    # The page that it left in a merge, and gets back if the merge is undone.
    former_product = models.ForeignKey(
        Product, models.PROTECT, null=True, related_name="+", db_index=False
    )

    title = models.CharField(max_length=1000)
    description = models.TextField(blank=True)
    brand = models.CharField(max_length=200, blank=True)
    model = models.CharField(max_length=200, blank=True)
    category_path = models.TextField(blank=True, help_text="As the shop wrote it.")
    category = models.ForeignKey(Category, models.PROTECT, null=True, related_name="+")
    attributes = OrderedJSONField(default=dict)
    # Such a listing shows nothing of itself, and takes no part in matching.
    is_draft = models.BooleanField(default=False, help_text="None of its offers is published.")
    takedown = models.CharField(
        max_length=300,
        blank=True,
        default="",
        db_default="",
        help_text="Why the operator took it down.",
    )

    images = OrderedJSONField(default=list, help_text="The addresses or paths that the shop gave.")
    pictures = OrderedJSONField(default=list, help_text="Names of our copies, the cover first.")
    pictures_due = models.DateTimeField(
        null=True, help_text="When its images, or its offers', are to be loaded."
    )

    # Totals of its reviews, which `reviews` keeps. Here they follow the listing through merges.
    rating_count = models.PositiveIntegerField(default=0, db_default=0)
    rating_sum = models.FloatField(default=0, db_default=0)
    opinion_count = models.PositiveIntegerField(default=0, db_default=0)
    polarity_sum = models.FloatField(default=0, db_default=0)
    # Shoppers who left no review, but showed what they think. They are among the opinions.
    repeat_buyers = models.PositiveIntegerField(default=0, db_default=0)
    returners = models.PositiveIntegerField(default=0, db_default=0)

    objects = ListingQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["shop", "id"], condition=Q(pictures_due__isnull=False), name="pictures_due"
            )
        ]
        constraints = [models.UniqueConstraint(fields=["shop", "key"], name="one_listing_per_key")]
