import hashlib
import secrets
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy


def new_reference() -> str:
    return f"u-{secrets.token_hex(8)}"


def digest_of(secret: str) -> str:
    """The secrets are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())

    def create_user(self, email: str, password: str | None, *, is_staff: bool = False) -> "User":
        user = User(email=email.lower(), is_staff=is_staff)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None) -> "User":
        return self.create_user(email, password, is_staff=True)


class User(AbstractBaseUser):
    """Anyone: shopper, seller or admin. An imported customer has no e-mail and cannot sign in."""

    # The `customer` of imported and exported files. Random for those who sign up, so that
    # nobody can take over an imported history by choosing a name or an address.
    reference = models.CharField(max_length=200, unique=True, default=new_reference)
    email = models.EmailField(gettext_lazy("e-mail"), unique=True, null=True)  # noqa: DJ001
    is_active = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False, help_text="An admin of the whole store.")
    date_joined = models.DateTimeField(default=timezone.now)
    # As `storefront.saved.wishes` writes it. Every page shows it, and loads this row anyway.
    wish_list = models.TextField(blank=True, default="", db_default="", editable=False)
    # As `orders.cart` writes it, and here for the same reason.
    cart = models.TextField(blank=True, default="", db_default="", editable=False)
    # None until they choose, which counts as on. Every page needs these two as well.
    personalisation = models.BooleanField(null=True, editable=False)
    history_cleared = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"
    EMAIL_FIELD = "email"

    def __str__(self) -> str:
        return self.email or self.reference


class Token(models.Model):
    """Opens the API to a program. Only the secret's digest is stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    last_used = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class PersonalToken(Token):
    """Acts as its user: as a shopper and, for an admin, as the operator."""


def revoke_personal_tokens(user: User, **_signal: object) -> None:
    """A new password shuts out whoever knew the old one."""
    PersonalToken.objects.filter(user=user).delete()
