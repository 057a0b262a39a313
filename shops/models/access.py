"""Secrets that open a shop. Only their digests are stored."""

import hashlib

from django.conf import settings
from django.db import models
from django.utils import timezone

from shops.models.shops import Membership, Shop


def digest_of(secret: str) -> str:
    """The secrets are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


class ApiToken(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="tokens")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    last_used = models.DateTimeField(null=True)


class Invitation(models.Model):
    """Deleted when it is used or withdrawn."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="invitations")
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    email = models.EmailField()
    role = models.CharField(max_length=10, choices=Membership.Role)
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()

    @property
    def has_expired(self) -> bool:
        return self.expires <= timezone.now()
