"""What people and the store's own checks have to say about reviews."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy, pgettext_lazy

from catalog.models import Listing
from reviews.models.reviews import Review
from shops.models import Shop

_USER = settings.AUTH_USER_MODEL


class HelpfulMark(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="marks", db_index=False)
    user = models.ForeignKey(_USER, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "user"], name="one_mark_each")]


class Report(models.Model):
    """Asks the operator to look at a review. It hides nothing."""

    class Reason(models.TextChoices):
        FAKE = "fake", gettext_lazy("Fake, paid for or advertising")
        OFFENSIVE = "offensive", gettext_lazy("Offensive or threatening")
        PRIVATE = "private", gettext_lazy("Gives away someone's private details")
        UNRELATED = "unrelated", gettext_lazy("Not about this product or shop")
        OTHER = "other", pgettext_lazy("report", "Something else")

    review = models.ForeignKey(Review, models.CASCADE, related_name="reports", db_index=False)
    user = models.ForeignKey(_USER, models.CASCADE, related_name="+")
    reason = models.CharField(max_length=10, choices=Reason)
    note = models.CharField(max_length=500, blank=True)
    is_from_shop = models.BooleanField(help_text="Its sender worked for the reviewed shop.")
    is_open = models.BooleanField(default=True)
    time = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["review"], condition=Q(is_open=True), name="open_reports")]
        constraints = [models.UniqueConstraint(fields=["review", "user"], name="one_report_each")]


class Decision(models.Model):
    """What an operator did to a review."""

    class Action(models.TextChoices):
        PUBLISH = "publish", pgettext_lazy("reviews", "Published")
        REMOVE = "remove", pgettext_lazy("reviews", "Removed")
        REMOVE_REPLY = "remove reply", gettext_lazy("Reply removed")

    review = models.ForeignKey(Review, models.CASCADE, related_name="decisions")
    user = models.ForeignKey(_USER, models.SET_NULL, null=True, related_name="+", db_index=False)
    action = models.CharField(max_length=12, choices=Action)
    doubt = models.CharField(max_length=10, choices=Review.Doubt, blank=True)
    note = models.TextField(blank=True, help_text="The reason for a removal, or the removed reply.")
    time = models.DateTimeField(default=timezone.now)


class Withdrawal(models.Model):
    """All that is left of a deleted review, so that no import or rewrite slips it back in."""

    key = models.CharField(max_length=32, unique=True)
    user = models.ForeignKey(_USER, models.CASCADE, related_name="+")
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+", db_index=False)
    listing = models.ForeignKey(Listing, models.CASCADE, null=True, related_name="+")
    holds_the_next = models.BooleanField(default=False)


class Band(models.Model):
    """Leads from a MinHash band to the first review that had it."""

    # The band itself. As an automatic key it is SQLite's row number, which needs no second tree.
    id = models.BigAutoField(primary_key=True)
    # With no index, and so no cascade: a review's bands are found from its text.
    review = models.ForeignKey(
        Review, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )


class Insider(models.Model):
    """Someone who works for a shop, or once did."""

    user = models.ForeignKey(_USER, models.CASCADE, related_name="+", db_index=False)
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "shop"], name="each_insider_once")]


class Deed(models.Model):
    """Something that counts against a person's hourly limit."""

    user = models.ForeignKey(_USER, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10)
    time = models.DateTimeField(default=timezone.now)
