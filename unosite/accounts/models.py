import hashlib
import secrets
import zoneinfo
from datetime import timedelta
from functools import cache

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

PRESENCE = timedelta(seconds=30)
MOST_QUIET_HOURS = 10
VACATION_DAYS_A_YEAR = 30


@cache
def time_zones() -> list[str]:
    return sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})


class User(AbstractUser):
    language = models.CharField(_("language"), max_length=10, blank=True)  # when blank, the browser chooses
    browser_language = models.CharField(max_length=10, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    quiet_from = models.PositiveSmallIntegerField(_("quiet hours begin"), default=22)
    quiet_until = models.PositiveSmallIntegerField(_("quiet hours end"), default=8)
    muted = models.JSONField(default=list, blank=True)  # the notices switched off, like "email.turn"
    present_until = models.DateTimeField(null=True, blank=True)
    vacation_until = models.DateTimeField(null=True, blank=True)

    @staticmethod
    def named(name: str) -> "User | None":
        return None if "\0" in name else User.objects.filter(username__iexact=name.strip()).first()

    @property
    def reading_language(self) -> str:
        return self.language or self.browser_language or settings.LANGUAGE_CODE

    @property
    def is_on_vacation(self) -> bool:
        return self.vacation_until is not None and self.vacation_until > timezone.now()

    def vacation_days_left(self) -> int:
        recent = self.vacations.filter(started_at__gt=timezone.now() - timedelta(days=365))
        return VACATION_DAYS_A_YEAR - (recent.aggregate(days=Sum("days"))["days"] or 0)

    def verified_email(self) -> str | None:
        verified = self.emailaddress_set.filter(verified=True).order_by("-primary")  # type: ignore[attr-defined]
        email: str | None = verified.values_list("email", flat=True).first()
        return email

    def note_presence(self) -> None:
        User.objects.filter(pk=self.pk).update(present_until=timezone.now() + PRESENCE)

    def note_browser(self, language: str, time_zone: str) -> None:
        """The first time zone that a browser gives is kept, until the player changes it."""
        if language != self.browser_language and not self.language:
            User.objects.filter(pk=self.pk).update(browser_language=language)
        if not self.time_zone and time_zone in time_zones():
            User.objects.filter(pk=self.pk, time_zone="").update(time_zone=time_zone)


class Vacation(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="vacations")
    started_at = models.DateTimeField()
    days = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"{self.user}, {self.days} days"


class Subscription(models.Model):
    """A browser that takes Web Push."""

    user = models.ForeignKey(User, models.CASCADE, related_name="subscriptions")
    endpoint = models.CharField(max_length=2000, unique=True)
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)

    def __str__(self) -> str:
        return f"{self.user} #{self.pk}"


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
