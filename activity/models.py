from django.conf import settings
from django.db import models

from catalog.models import Listing, Offer


class Event(models.Model):
    """Something a shopper did with a listing. Equal times are ordered by id."""

    class Kind(models.IntegerChoices):
        VIEW = 0
        CART = 1
        PURCHASE = 2

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, db_index=False)
    visitor = models.BigIntegerField(null=True, help_text="A guest's random number.")
    listing = models.ForeignKey(Listing, models.PROTECT, related_name="+", db_index=False)
    kind = models.PositiveSmallIntegerField(choices=Kind)
    time = models.DateTimeField()
    order = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [
            # Makes a repeated import harmless, and is the index of a shopper's history.
            models.UniqueConstraint(
                fields=["user", "time", "listing", "kind", "order"], name="each_event_once"
            )
        ]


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
