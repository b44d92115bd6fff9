import hashlib
import secrets
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models, transaction
from django.db.models import Q, Sum
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from games.accounts import faces, mail_account, names, site_settings  # noqa: F401 (two of them have models too)
from games.accounts.names import fold
from games.accounts.time_zones import time_zones
from games.engine.deciding.state import UserRow
from games.infra.layers import push_news
from games.infra.sql import Columns, fetch

MAX_USERNAME_LENGTH = 20  # what fits on a seat
FOR_GOOD = datetime(9000, 1, 1, tzinfo=UTC)
MAX_QUIET_HOURS = 10
VACATION_DAYS_A_YEAR = 30
A_NAME_LASTS = timedelta(days=30)


class User(AbstractUser):
    username = models.CharField(
        _("username"),
        max_length=150,
        unique=True,
        validators=[names.validate_characters],
        error_messages={"unique": _("That name is taken. Capitals and accents do not make it another.")},
    )
    name_key = models.CharField(max_length=400, unique=True, editable=False)  # the username, folded
    look_key = models.TextField(db_index=True, editable=False, default="")  # what it could be mistaken for
    language = models.CharField(_("language"), max_length=10, blank=True)  # when blank, the browser chooses
    took_the_lesson = models.BooleanField(default=False, db_default=False)  # which is itself soon pruned
    browser_language = models.CharField(max_length=10, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    quiet_from = models.PositiveSmallIntegerField(_("quiet hours begin"), default=22)
    quiet_until = models.PositiveSmallIntegerField(_("quiet hours end"), default=8)
    notifications_off = models.JSONField(default=list, blank=True, db_column="notices_off")  # like "email.turn"
    channels_off = models.JSONField(default=list, blank=True, db_default=[])  # for every kind, later ones too
    present_until = models.DateTimeField(null=True, blank=True)
    vacation_until = models.DateTimeField(null=True, blank=True)
    blocked = models.ManyToManyField("self", symmetrical=False, related_name="blocked_by", blank=True)
    muted_until = models.DateTimeField(null=True, blank=True)
    banned_until = models.DateTimeField(null=True, blank=True)
    logins_ended_at = models.DateTimeField(null=True, blank=True)
    closing = models.BooleanField(default=False, editable=False)  # inactive, and deleted once it has left its games
    # Made from a name on one of the site's pages, and with neither a password nor a confirmed email since.
    name_only = models.BooleanField(_("only a name"), default=False, db_default=False, editable=False)
    # These two are a name-only account's. `groups.services.login_requests` says what they guard against.
    last_visit_at = models.DateTimeField(null=True, editable=False)
    limited_until = models.DateTimeField(null=True, editable=False)
    must_rename = models.BooleanField(_("must choose a new name"), default=False, db_default=False, editable=False)
    renamed_at = models.DateTimeField(null=True, editable=False)
    # Both are blank until the player has chosen a face.
    avatar = models.CharField(_("animal"), max_length=12, choices=faces.ANIMALS, blank=True, db_default="")
    avatar_color = models.CharField(_("colour"), max_length=12, choices=faces.COLORS, blank=True, db_default="")
    large_print = models.BooleanField(_("large cards and text"), default=False, db_default=False)
    last_table = models.JSONField(null=True, editable=False)  # the settings last chosen in the form

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_key, self.look_key = fold(self.username), names.look_key(self.username)
        super().save(*args, **kwargs)

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        return super().normalize_username(username) if username is None else names.tidy(username)

    def get_session_auth_hash(self) -> str:
        """Django ends every session whose hash no longer matches, which is how a ban logs its player out."""
        ended = self.logins_ended_at.timestamp() if self.logins_ended_at else ""
        return f"{super().get_session_auth_hash()}{ended}"

    @staticmethod
    def named(name: str) -> "User | None":
        """By their name, or one that they had before."""
        if "\0" in name:
            return None
        users, key = User.objects, fold(name)
        return users.filter(name_key=key).first() or users.filter(former_names__name_key=key).first()

    @property
    def may_rename_from(self) -> datetime | None:
        """None when they may now."""
        allowed = None if self.must_rename else self.renamed_at and self.renamed_at + A_NAME_LASTS
        return allowed if allowed and allowed > timezone.now() else None

    @property
    def face(self) -> faces.Face:
        return faces.face_of(self.as_row())

    @property
    def reading_language(self) -> str:
        return self.language or self.browser_language or settings.LANGUAGE_CODE

    @property
    def is_banned(self) -> bool:
        return self.banned_until is not None and self.banned_until > timezone.now()

    @property
    def is_limited(self) -> bool:
        """In the week after being let back in."""
        return self.limited_until is not None and self.limited_until > timezone.now()

    @property
    def is_muted(self) -> bool:
        return self.muted_until is not None and self.muted_until > timezone.now()

    @property
    def standing_banners(self) -> "models.QuerySet[Banner]":
        """Without that of a mute which has run out."""
        return self.banners.all() if self.is_muted else self.banners.exclude(kind=Banner.Kind.MUTED)

    @cached_property
    def group_names(self) -> dict[int, str]:
        """Of the groups that they are in, by id. One query serves a whole list of games."""
        return {member.group_id: member.group.name_for(self) for member in self.memberships.select_related("group")}

    @cached_property
    def _blocked(self) -> dict[int, str]:
        if not getattr(self, "blocks_anyone", True):  # a token's holder is read with this, which spares a move a query
            return {}
        return dict(User.objects.filter(blocked_by=self.pk).values_list("pk", "username"))

    @property
    def blocked_names(self) -> set[str]:
        return set(self._blocked.values())

    def has_blocked(self, user_id: int) -> bool:
        return user_id != self.pk and user_id in self._blocked

    @property
    def is_on_vacation(self) -> bool:
        return self.vacation_until is not None and self.vacation_until > timezone.now()

    @property
    def moderates(self) -> bool:
        return self.is_staff and self.has_perm("games.moderate")

    @staticmethod
    def names_of(user_ids: Collection[int]) -> dict[int, str]:
        """For what stores people by id, so that a closed account's name is not kept."""
        open_ones = User.objects.filter(pk__in=user_ids, closing=False).values_list("pk", "username")
        return dict.fromkeys(user_ids, settings.ANONYMOUS_NAME) | dict(open_ones)

    @staticmethod
    def blocks_among(user_ids: Collection[int]) -> list[tuple[int, int]]:
        """Who has blocked whom."""
        return list(User.objects.filter(pk__in=user_ids, blocked__in=user_ids).values_list("pk", "blocked"))

    @staticmethod
    def superusers() -> "models.QuerySet[User]":
        """Those who can open the admin."""
        able = User.objects.filter(is_superuser=True, is_staff=True, is_active=True)
        return able.exclude(banned_until__gt=timezone.now())

    @staticmethod
    def moderators() -> "models.QuerySet[User]":
        """Superusers too."""
        may = Q(groups__permissions__codename="moderate") | Q(user_permissions__codename="moderate")
        return User.objects.filter(may | Q(is_superuser=True), is_staff=True, is_active=True).distinct()

    def as_row(self) -> UserRow:
        return UserRow(**{name: getattr(self, name) for name in UserRow.__annotations__})

    def locked(self) -> "User":
        """Read afresh. Without `no_key` the lock would block, and could deadlock with, any row written about them."""
        return User.objects.select_for_update(no_key=True).get(pk=self.pk)

    def vacation_days_left(self) -> int:
        recent = self.vacations.filter(started_at__gt=timezone.now() - timedelta(days=365))
        return VACATION_DAYS_A_YEAR - (recent.aggregate(days=Sum("days"))["days"] or 0)

    def verified_email(self) -> str | None:
        verified = self.emailaddress_set.filter(verified=True).order_by("-primary")  # type: ignore[attr-defined]
        email: str | None = verified.values_list("email", flat=True).first()
        return email

    def note_browser(self, language: str, time_zone: str) -> None:
        """The first time zone that a browser gives is kept, until the player changes it."""
        if language != self.browser_language and not self.language:
            User.objects.filter(pk=self.pk).update(browser_language=language)
        if not self.time_zone and time_zone in time_zones():
            User.objects.filter(pk=self.pk, time_zone="").update(time_zone=time_zone)


class FormerName(models.Model):
    """It stays reserved, so that nobody can pass for its owner."""

    user = models.ForeignKey(User, models.CASCADE, related_name="former_names")
    name = models.CharField(max_length=150)
    name_key = models.CharField(max_length=400, unique=True)
    look_key = models.TextField(db_index=True)
    barred = models.BooleanField(default=False, db_default=False)  # by a moderator, so even its owner cannot have it

    def __str__(self) -> str:
        return self.name


class LoginLink(models.Model):
    """The link that logs in an account which has only a name. Only its hash is stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="login_links")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "accounts_wayback"

    def __str__(self) -> str:
        return f"{self.user} #{self.pk}"


class Banner(models.Model):
    """A word from the moderators or the site, shown on the player's pages until they have read it."""

    class Kind(models.TextChoices):
        WARNED = "warned", _("A moderator has warned you:")
        MUTED = "muted", _("A moderator has muted you:")
        BANNED = "banned", _("A moderator banned you:")
        NEW_NAME = "new_name", _("A moderator asks you to choose a new name:")
        PROMOTED = "promoted", _("You are now a moderator. The admin panel is on the Me tab.")
        ACTED = "acted", _("A moderator has acted on your report. Thank you.")
        DISMISSED = "dismissed", _("A moderator has looked at your report, and found nothing to act on.")
        GONE = "gone", _("A moderator has looked at your report. The account that it was about has been closed.")
        UNSENT = "unsent", _("An email could not be sent. Check the address, or try again later:")
        CANCELLED = "cancelled", _("A table where you sat was cancelled:")
        GROUP = "group", _("News of your group:")

    user = models.ForeignKey(User, models.CASCADE, related_name="banners")
    kind = models.CharField(max_length=9, choices=Kind)
    reason = models.TextField(blank=True)

    class Meta:
        db_table = "accounts_advisory"
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.get_kind_display()


@receiver([post_save, post_delete], sender=Banner)
def _redraw_banners(instance: Banner, **signal: Any) -> None:
    transaction.on_commit(partial(push_news, [instance.user_id]))


class KeptMute(models.Model):
    """The mute of a closed account, which passes to whoever comes back with its name or its confirmed email."""

    digest = models.CharField(max_length=64, db_index=True)  # of either, so that neither is stored
    until = models.DateTimeField()

    def __str__(self) -> str:
        return self.digest

    @classmethod
    def keep(cls, user: User) -> None:
        if user.muted_until and user.is_muted:
            for known_by in filter(None, [user.username, user.verified_email()]):
                cls.objects.create(digest=cls._digest(known_by), until=user.muted_until)

    @classmethod
    def pass_on(cls, user: User, known_by: str) -> None:
        kept = cls.objects.filter(digest=cls._digest(known_by), until__gt=user.muted_until or timezone.now())
        if mute := kept.order_by("until").last():
            user.muted_until = mute.until
            user.save(update_fields=["muted_until"])
            reason = _("an account with this name or email was closed while it was muted.")
            user.banners.create(kind=Banner.Kind.MUTED, reason=str(reason))

    @staticmethod
    def _digest(known_by: str) -> str:
        return salted_hmac("accounts.KeptMute", fold(known_by), algorithm="sha256").hexdigest()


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
    refused = models.BooleanField(default=False)  # the last push was, as when the site's key has changed
    not_before = models.DateTimeField(null=True)  # by its push service's Retry-After

    def __str__(self) -> str:
        return f"{self.user} #{self.pk}"


class Token(models.Model):
    """An API token. Only its hash is stored, so a copy of the database lets nobody in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.user} #{self.pk}"

    @classmethod
    def issue(cls, user: User, name: str = "unosite token") -> str:
        """Returns the secret, which cannot be had again."""
        secret = f"uno_{secrets.token_urlsafe(32)}"
        cls.objects.create(user=user, name=name, digest=digest_of(secret))
        return secret

    @staticmethod
    def holder(secret: str) -> User | None:
        for row in fetch(_HOLDER, [digest_of(secret)]):
            user = _OF_A_USER.instance(row)
            vars(user)["blocks_anyone"] = row[-1]
            return None if user.is_banned else user
        return None


_OF_A_USER = Columns(User, "u")
_HOLDER = f"""
    SELECT {_OF_A_USER.sql}, EXISTS (SELECT 1 FROM accounts_user_blocked WHERE from_user_id = u.id)
    FROM accounts_user u JOIN accounts_token t ON t.user_id = u.id WHERE t.digest = %s AND u.is_active"""


def digest_of(secret: str) -> str:
    # 256 random bits cannot be guessed, so they need no salt and no slow hash.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
