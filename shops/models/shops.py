from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy, pgettext_lazy


def mean_rating(stars: float, count: int) -> float | None:
    return stars / count if count else None


class Shop(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending", gettext_lazy("Waiting for approval")
        APPROVED = "approved", gettext_lazy("Approved")
        SUSPENDED = "suspended", gettext_lazy("Suspended")

    class Grade(models.TextChoices):
        GOOD = "good", pgettext_lazy("grade", "Good")
        AVERAGE = "average", pgettext_lazy("grade", "Average")
        BAD = "bad", pgettext_lazy("grade", "Bad")

    slug = models.SlugField(max_length=60, unique=True, allow_unicode=True)
    name = models.CharField(max_length=80)
    description = models.CharField(max_length=300, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    suspension = models.CharField(max_length=500, blank=True, help_text="The operator's reason.")
    created = models.DateTimeField(default=timezone.now)

    logo = models.CharField(max_length=32, blank=True, help_text="The name of a stored picture.")
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=40, blank=True)
    legal_name = models.CharField(max_length=200, blank=True)
    address = models.CharField(max_length=400, blank=True)
    tax_number = models.CharField(max_length=40, blank=True)
    return_days = models.PositiveSmallIntegerField(null=True, blank=True)
    return_policy = models.CharField(max_length=2000, blank=True)

    # A holiday includes both its days. `shops.holidays` keeps `is_away` in step with them.
    away_from = models.DateField(null=True, blank=True)
    away_until = models.DateField(null=True, blank=True, help_text="Null: until further notice.")
    away_message = models.CharField(max_length=300, blank=True)
    is_away = models.BooleanField(default=False, help_text="On holiday: its offers are hidden.")

    # Totals of the reviews about the shop itself, kept by `reviews`.
    rating_count = models.PositiveIntegerField(default=0)
    rating_sum = models.FloatField(default=0)
    # Of those, the verified ones: all that may choose between offers.
    verified_count = models.PositiveIntegerField(default=0, db_default=0)
    verified_sum = models.FloatField(default=0, db_default=0)
    sentiment_lean = models.FloatField(
        default=0, db_default=0, help_text="How far their polarity is above the usual."
    )
    # Kept by `reviews.grades`. Empty while there is too little evidence to make it public.
    grade = models.CharField(max_length=7, choices=Grade, blank=True, default="", db_default="")

    # Not stored: set by `shops.access` for the request at hand.
    visitor_role = ""

    @property
    def visitor_is_owner(self) -> bool:
        """Only owners see costs."""
        return self.visitor_role == Membership.Role.OWNER

    @property
    def rating(self) -> float | None:
        return mean_rating(self.rating_sum, self.rating_count)


class Membership(models.Model):
    """Someone who works in a shop."""

    class Role(models.TextChoices):
        OWNER = "owner", gettext_lazy("Owner")
        STAFF = "staff", gettext_lazy("Staff")

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.OWNER)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "user"], name="one_membership")]
