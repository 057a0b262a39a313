from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy, pgettext_lazy

from catalog.models.offers import Offer
from runs.models import Job
from shops.models import Shop


class Feed(models.Model):
    """An address from which a shop's catalog is imported on a schedule."""

    class Every(models.IntegerChoices):
        HOUR = 1, gettext_lazy("Every hour")
        SIX_HOURS = 6, gettext_lazy("Every six hours")
        DAY = 24, gettext_lazy("Every day")
        WEEK = 168, gettext_lazy("Every week")

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="feeds")
    address = models.CharField(max_length=2000)
    hours = models.PositiveSmallIntegerField(choices=Every, default=Every.DAY)
    unlist_missing = models.BooleanField(default=False)
    is_confirmed = models.BooleanField(default=False, help_text="Its first preview was accepted.")
    due = models.DateTimeField(default=timezone.now)
    last_success = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    failing_since = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    is_paused = models.BooleanField(default=False, help_text="Its offers are hidden.")


class FedValues(models.Model):
    """What a feed last said of an offer."""

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="values", db_index=False)
    offer = models.ForeignKey(Offer, models.CASCADE, related_name="fed_values")
    digests = models.JSONField(help_text="CRC-32 by field.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["feed", "offer"], name="fed_once")]


class SavedColumnMap(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="column_maps")
    headings = models.JSONField(help_text="The header that it was made for.")
    format = models.CharField(max_length=20, blank=True)
    columns = models.JSONField(help_text="Meanings by heading.")


class Upload(models.Model):
    """A file on its way in. Each step is a job, whose result is the report so far."""

    class Status(models.TextChoices):
        CHECKING = "checking", pgettext_lazy("upload", "Checking")
        WAITING = "waiting", gettext_lazy("Waiting for you")
        IMPORTING = "importing", pgettext_lazy("upload", "Importing")
        DONE = "done", pgettext_lazy("upload", "Done")
        FAILED = "failed", pgettext_lazy("upload", "Failed")
        CANCELLED = "cancelled", pgettext_lazy("upload", "Cancelled")

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="uploads")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    feed = models.ForeignKey(Feed, models.SET_NULL, null=True, related_name="uploads")
    name = models.CharField(max_length=255)
    status = models.CharField(max_length=10, choices=Status, default=Status.DONE)
    percent = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    layout = models.JSONField(default=dict, help_text="How its header was last read.")
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    file = models.CharField(max_length=100, blank=True, help_text="In storage, while it is needed.")
    rejected_file = models.CharField(max_length=100, blank=True)

    format = models.CharField(max_length=20, blank=True, help_text="If it was corrected.")
    columns = models.JSONField(default=dict, help_text="Corrected meanings by heading.")
    unlist_missing = models.BooleanField(default=False)
    with_costs = models.BooleanField(default=True)
    created = models.DateTimeField(default=timezone.now)

    BUSY = (Status.CHECKING, Status.IMPORTING)

    @property
    def is_busy(self) -> bool:
        return self.status in self.BUSY

    @property
    def can_be_corrected(self) -> bool:
        return self.status in (self.Status.WAITING, self.Status.FAILED) and bool(self.file)
