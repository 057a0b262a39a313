from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from runs.models import Job
from shops.models import Shop, mean_rating


class Category(models.Model):
    key = models.TextField(unique=True, help_text="The whole path, case-folded.")
    name = models.CharField(max_length=100)
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="children")


class Product(models.Model):
    """What shoppers see. Every field is derived from the listings, by `catalog.cards`."""

    title = models.CharField(max_length=1000, blank=True, help_text="Empty unless it is public.")
    brand = models.CharField(max_length=200, blank=True)
    category = models.ForeignKey(Category, models.PROTECT, null=True, related_name="+")
    picture = models.CharField(max_length=32, blank=True)

    price = models.BigIntegerField(null=True, help_text="The best offer's; null with no offer.")
    shop_name = models.CharField(max_length=80, blank=True, help_text="The best offer's.")
    condition = models.CharField(max_length=12, blank=True, help_text="The best offer's.")
    shop_count = models.PositiveIntegerField(default=0)
    in_stock = models.BooleanField(default=False)
    saving = models.FloatField(default=0, help_text="Share below the next shop's like offer.")

    rating_count = models.PositiveIntegerField(default=0)
    rating_sum = models.FloatField(default=0)
    opinion_count = models.PositiveIntegerField(default=0)
    polarity_sum = models.FloatField(default=0)

    # Keeps old addresses working after all the listings have moved to another product.
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    @property
    def rating(self) -> float | None:
        return mean_rating(self.rating_sum, self.rating_count)


class OrderedJSONField(models.JSONField):
    """PostgreSQL's own JSON type would sort the keys."""

    def db_type(self, connection: object) -> str:
        return "text"


class ListingQuerySet(models.QuerySet["Listing"]):
    def public(self) -> "ListingQuerySet":
        """Those that word a page come first: the oldest, and before any that merged into it."""
        approved = self.filter(shop__status=Shop.Status.APPROVED)
        return approved.order_by(F("former_product").asc(nulls_first=True), "id")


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
    image = models.TextField(blank=True, help_text="The address or path in the shop's file.")
    picture = models.CharField(max_length=32, blank=True, help_text="Our stored copy.")

    # Totals of its reviews, which `reviews` keeps. Here they follow the listing through merges.
    rating_count = models.PositiveIntegerField(default=0, db_default=0)
    rating_sum = models.FloatField(default=0, db_default=0)
    opinion_count = models.PositiveIntegerField(default=0, db_default=0)
    polarity_sum = models.FloatField(default=0, db_default=0)

    objects = ListingQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "key"], name="one_listing_per_key")]


class OfferQuerySet(models.QuerySet["Offer"]):
    def public(self) -> "OfferQuerySet":
        return self.filter(price__gt=0, shop__status=Shop.Status.APPROVED)

    def in_stock(self) -> "OfferQuerySet":
        return self.exclude(stock=0)


class Offer(models.Model):
    """The terms on which a listing is sold. Without a price it is no offer to shoppers."""

    class Condition(models.TextChoices):
        NEW = "new"
        REFURBISHED = "refurbished"
        USED = "used"

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="offers")
    listing = models.ForeignKey(Listing, models.PROTECT, related_name="offers")
    sku = models.CharField(max_length=200, blank=True)
    barcode = models.CharField(max_length=200, blank=True)
    options = models.JSONField(default=dict, help_text="What sets it apart within its listing.")
    condition = models.CharField(max_length=12, choices=Condition, default=Condition.NEW)
    price = models.BigIntegerField(null=True)
    list_price = models.BigIntegerField(null=True)
    cost = models.BigIntegerField(null=True, help_text="Private to the shop.")
    stock = models.PositiveIntegerField(null=True, help_text="Null when it is not tracked.")
    manufactured = models.DateField(null=True)
    warranty = models.CharField(max_length=200, blank=True)

    objects = OfferQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["shop", "sku"])]
        constraints = [
            models.CheckConstraint(
                condition=Q(price__gte=0) & Q(list_price__gte=0) & Q(cost__gte=0),
                name="no_negative_money",
            )
        ]

    @property
    def in_stock(self) -> bool:
        return self.stock != 0

    @property
    def warranty_text(self) -> str:
        """A bare number is months."""
        if not self.warranty.isdecimal():
            return self.warranty
        months = int(self.warranty)
        return f"{months} month{'s' * (months > 1)}" if months else ""

    @property
    def hidden_because(self) -> str:
        if not self.price:
            return "No price" if self.price is None else "The price is zero"
        return "" if self.shop.status == Shop.Status.APPROVED else self.shop.get_status_display()


class Identifier(models.Model):
    """A barcode, or a brand with a model code, by which a listing can be matched."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="identifiers")
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", db_index=False)
    value = models.TextField(db_index=True)


class PriceChange(models.Model):
    """Append-only price history."""

    offer = models.ForeignKey(Offer, models.PROTECT, related_name="price_changes", db_index=False)
    time = models.DateTimeField()
    price = models.BigIntegerField(null=True)
    from_sales = models.BooleanField(default=False, help_text="Inferred from imported sales.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["offer", "time"], name="one_price_at_once")]


class CatalogChange(models.Model):
    """Tells every web process which products to read again. Written under the catalog's lock."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="+", db_index=False)
    reworded = models.BooleanField(help_text="Whether the searchable text changed too.")
    time = models.DateTimeField()


class Upload(models.Model):
    shop = models.ForeignKey(Shop, models.PROTECT, related_name="uploads")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=255)
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)
