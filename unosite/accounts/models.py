import hashlib
import secrets

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    pass


class Token(models.Model):
    """An API token. Only its hash is stored, so a copy of the database lets nobody in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.user} #{self.pk}"

    @classmethod
    def issue(cls, user: User) -> str:
        """Returns the secret, which cannot be had again."""
        secret = f"uno_{secrets.token_urlsafe(32)}"
        cls.objects.create(user=user, digest=_digest(secret))
        return secret

    @staticmethod
    def holder(secret: str) -> User | None:
        return User.objects.filter(tokens__digest=_digest(secret), is_active=True).first()


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so they need no salt and no slow hash.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
