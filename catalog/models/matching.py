from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy

from catalog.matching.explaining import explained
from catalog.models.listings import Listing, OrderedJSONField
from catalog.models.products import Product
from shops.models import Shop


class Basis(models.TextChoices):
    BARCODE = "barcode", gettext_lazy("Barcode")
    CODE = "code", gettext_lazy("Model code")
    TEXT = "text", gettext_lazy("Text")
    CONFIRMED = "confirmed", gettext_lazy("Confirmed")


class Identifier(models.Model):
    """A valid barcode of one of a listing's offers."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="identifiers")
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", db_index=False)
    value = models.TextField(db_index=True)


class Match(models.Model):
    """What matching or the operator holds about two listings. Pages are derived from these."""

    class State(models.TextChoices):
        SURE = "sure"
        DOUBTFUL = "doubtful"
        CONFIRMED = "confirmed"
        REJECTED = "rejected"

    older = models.ForeignKey(Listing, models.CASCADE, related_name="+", db_index=False)
    newer = models.ForeignKey(Listing, models.CASCADE, related_name="+")
    state = models.CharField(max_length=10, choices=State)
    basis = models.CharField(max_length=10, choices=Basis)
    confidence = models.FloatField(default=0)
    doubt = models.CharField(max_length=200, blank=True)
    fingerprint = models.CharField(max_length=32, blank=True, help_text="Of both, when judged.")
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    time = models.DateTimeField()

    class Meta:
        # Not an index on the state, which SQLite would prefer to those on the listings.
        indexes = [
            models.Index(fields=["-confidence"], condition=Q(state="doubtful"), name="match_queue")
        ]
        constraints = [
            models.UniqueConstraint(fields=["older", "newer"], name="one_match_per_pair"),
            models.CheckConstraint(condition=Q(older__lt=F("newer")), name="older_comes_first"),
        ]

    @property
    def doubt_text(self) -> str:
        return explained(self.doubt)


class Merge(models.Model):
    """How a listing came to its page. Every listing of a page has one, but the first."""

    listing = models.OneToOneField(Listing, models.CASCADE, related_name="merge")
    partner = models.ForeignKey(Listing, models.CASCADE, related_name="+")
    basis = models.CharField(max_length=10, choices=Basis)
    time = models.DateTimeField()


class MatchReport(models.Model):
    """A seller's word that their listing shares a page with another product."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="match_reports")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    note = models.CharField(max_length=500)
    time = models.DateTimeField()
    outcome = models.CharField(max_length=100, blank=True, help_text="Empty while it is open.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["listing"], condition=Q(outcome=""), name="one_open_match_report"
            )
        ]


class KeptWording(models.Model):
    """The words and pictures of a page that several shops share, which uploads do not change."""

    product = models.OneToOneField(Product, models.CASCADE, related_name="+")
    parts = OrderedJSONField(help_text="By field: the listing that gave it, and the value.")


class PendingBatch(models.Model):
    """Listings of one shop that are still to be matched by their text."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+")
    listing_ids = models.JSONField()
    time = models.DateTimeField()


class KeyBlock(models.Model):
    """The look-up keys of a run of listing ids. Dropped when one of those listings changes."""

    number = models.PositiveIntegerField(unique=True)
    arrays = models.BinaryField(null=True, help_text="Null while it is being built.")
