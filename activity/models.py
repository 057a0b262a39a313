from django.conf import settings
from django.db import models

from catalog.models import Listing, Offer


class InterestManager(models.Manager["Event"]):
    def get_queryset(self) -> models.QuerySet["Event"]:
        return super().get_queryset().filter(kind__lte=Event.Kind.PURCHASE)


class Event(models.Model):
    """Something a shopper did with a listing. Equal times are ordered by id."""

    class Kind(models.IntegerChoices):
        VIEW = 0
        CART = 1
        PURCHASE = 2
        SEARCH = 3  # among the first results
        DISMISS = 4  # "not interested"
        RETURN = 5

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, db_index=False)
    visitor = models.BigIntegerField(null=True, help_text="A guest's random number.")
    listing = models.ForeignKey(Listing, models.PROTECT, related_name="+", db_index=False)
    kind = models.PositiveSmallIntegerField(choices=Kind)
    time = models.DateTimeField()
    order = models.CharField(max_length=200, blank=True)

    every_kind = models.Manager["Event"]()
    objects = InterestManager()  # views, cart additions and purchases: what counts as popularity

    class Meta:
        indexes = [
            models.Index(
                fields=["visitor", "kind", "time"],
                condition=models.Q(visitor__isnull=False),
                name="guests_history",
            )
        ]
        constraints = [
            # Makes a repeated import harmless, and is the index of a shopper's history.
            models.UniqueConstraint(
                fields=["user", "kind", "time", "listing", "order"], name="each_event_once"
            )
        ]


class Guest(models.Model):
    """The choices of a guest who has made any. A member's are on their own row."""

    visitor = models.BigIntegerField(primary_key=True)
    personalisation = models.BooleanField(default=True)
    history_cleared = models.DateTimeField(null=True, db_index=True)


class QueryDay(models.Model):
    """How often one query was searched for on one day. Nothing here says by whom."""

    day = models.DateField()
    query = models.CharField(max_length=100)
    searches = models.PositiveIntegerField()
    misses = models.PositiveIntegerField(help_text="The searches that found nothing.")
    results = models.BigIntegerField(help_text="The products found, summed over the searches.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["day", "query"], name="each_query_once_a_day")
        ]


class Sale(models.Model):
    """Units of an offer sold at one price in the period (a day, a week) that starts on `date`."""

    offer = models.ForeignKey(Offer, models.PROTECT, related_name="sales", db_index=False)
    date = models.DateField()
    price = models.BigIntegerField()
    units = models.PositiveIntegerField()
    cost = models.BigIntegerField(null=True)
    promo = models.FloatField(default=0, help_text="0 for none, 1 for the whole period.")
    rival_price = models.BigIntegerField(null=True)
    drivers = models.JSONField(default=dict, help_text="Other numbers that may move demand.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["offer", "date", "price"], name="each_sale_once"),
            models.CheckConstraint(condition=models.Q(price__gte=0), name="no_negative_sale_price"),
        ]
