from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy


class Job(models.Model):
    """Work for a worker. This row is the truth; a Celery message carries only its id."""

    class Status(models.TextChoices):
        QUEUED = "queued", gettext_lazy("Queued")
        RUNNING = "running", gettext_lazy("Running")
        DONE = "done", gettext_lazy("Done")
        FAILED = "failed", gettext_lazy("Failed")

    OPEN = (Status.QUEUED, Status.RUNNING)

    kind = models.CharField(max_length=40)
    key = models.CharField(max_length=100, unique=True, null=True)  # noqa: DJ001
    arguments = models.JSONField(default=dict)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    # While running, when the lease ends. While queued, when the message counts as lost.
    deadline = models.DateTimeField()
    progress = models.CharField(max_length=200, blank=True)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    finished = models.DateTimeField(null=True)

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN


class ModelRun(models.Model):
    """One training of one model."""

    class Status(models.TextChoices):
        RUNNING = "running", gettext_lazy("Running")
        PROMOTED = "promoted", gettext_lazy("Promoted")
        HELD = "held", gettext_lazy("Held back")
        SKIPPED = "skipped", gettext_lazy("Skipped")
        INTERRUPTED = "interrupted", gettext_lazy("Interrupted")
        FAILED = "failed", gettext_lazy("Failed")

    model = models.CharField(max_length=20, db_index=True)
    job = models.ForeignKey(Job, models.PROTECT, related_name="runs")
    status = models.CharField(max_length=12, choices=Status, default=Status.RUNNING)
    verdict = models.TextField(blank=True)
    data_size = models.JSONField(default=dict)
    settings = models.JSONField(default=dict)

    held_out = models.CharField(max_length=300, blank=True)
    metric = models.CharField(max_length=60, blank=True)
    lower_is_better = models.BooleanField(default=False)
    score = models.FloatField(null=True)
    baseline = models.CharField(max_length=100, blank=True)
    baseline_score = models.FloatField(null=True)
    live_recipe_score = models.FloatField(null=True)
    other_scores = models.JSONField(default=dict)

    started = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField(null=True)
    cpu_seconds = models.FloatField(null=True)
    peak_memory = models.BigIntegerField(null=True, help_text="Bytes.")
    log = models.TextField(blank=True)


class ModelVersion(models.Model):
    """What a run fitted: an immutable folder of arrays and JSON in the store's file storage."""

    model = models.CharField(max_length=20)
    run = models.OneToOneField(ModelRun, models.PROTECT, related_name="version")
    folder = models.CharField(max_length=100, unique=True)
    checksums = models.JSONField(help_text="CRC-32 by file name.")
    is_live = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["model"], condition=models.Q(is_live=True), name="one_live_version"
            )
        ]
