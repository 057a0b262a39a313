from django.conf import settings
from django.db import models
from django.utils import timezone

from runs.models import Job
from shops.models import Shop


class Upload(models.Model):
    shop = models.ForeignKey(Shop, models.PROTECT, related_name="uploads")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=255)
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)
