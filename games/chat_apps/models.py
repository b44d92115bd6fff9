from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.accounts.models import User
from games.groups.models import Group, Member

MAX_TITLE_LENGTH = 128  # of a chat, or a person, in Telegram


class Bot(models.Model):
    """The site's Telegram bot. There is at most one row."""

    ONLY_ID = 1

    pasted_token = models.CharField(max_length=200, blank=True)
    number = models.CharField(max_length=200, blank=True)  # the token's public part. The next three are that bot's
    username = models.CharField(max_length=64, blank=True)
    last_update = models.BigIntegerField(null=True)  # the id of the last that was handled
    last_update_at = models.DateTimeField(null=True)
    leased_until = models.DateTimeField(null=True)  # while a process polls, or waits after a failure

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"@{self.username}"

    @classmethod
    def current(cls) -> Self:
        return cls.objects.filter(pk=cls.ONLY_ID).first() or cls(pk=cls.ONLY_ID)

    @property
    def token(self) -> str:
        return settings.TELEGRAM_TOKEN or self.pasted_token

    @property
    def is_known(self) -> bool:
        """Telegram has told us the name that goes with this token."""
        return bool(self.token) and self.number == self.token.partition(":")[0]

    def link(self, query: str) -> str:
        return f"https://t.me/{self.username}?{query}"


class TelegramLinks(models.Manager["TelegramLink"]):
    def revoke(self, user: User) -> None:
        """When an account is taken back. Its chat is told, since it may be the owner's after all."""
        TelegramCode.objects.filter(user=user).delete()
        for link in self.filter(user=user):
            Reply.queue(link.chat_id, Reply.Kind.REVOKED, user.reading_language)
            link.delete()


class TelegramLink(models.Model):
    """A player's private chat with the bot. A family that shares a phone can link several accounts to one."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="telegram_links", db_index=False)
    chat_id = models.BigIntegerField(db_index=True)
    title = models.CharField(max_length=MAX_TITLE_LENGTH, blank=True)  # so that its owner can see whose it is
    is_a_way_in = models.BooleanField()  # it was made in a browser, with proof
    has_blocked = models.BooleanField(default=False)  # the bot, until they write to it again
    created_at = models.DateTimeField(default=timezone.now)

    objects = TelegramLinks()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["user"], name="one_telegram_link")]

    def __str__(self) -> str:
        return f"{self.user} #{self.pk}"


class TelegramCode(models.Model):
    """It works once. Only its hash is stored."""

    class Purpose(models.TextChoices):
        WAY_IN = "way_in"
        NOTIFICATIONS = "notifications"
        GROUP = "group"
        LOGIN = "login"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=13, choices=Purpose)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="+")
    until = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.purpose} #{self.pk}"


class Reply(models.Model):
    """One that the bot owes. It gets its words as it is sent, so that no name and no login link is stored."""

    class Kind(models.TextChoices):
        HELP = "help"
        LINKED = "linked"
        UNLINKED = "unlinked"
        REVOKED = "revoked"
        DEAD_CODE = "dead_code"
        LOGIN = "login"
        BULLETIN = "bulletin"

    chat_id = models.BigIntegerField()
    kind = models.CharField(max_length=9, choices=Kind)
    language = models.CharField(max_length=10)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["chat_id", "kind"], name="one_reply_of_a_kind")]

    def __str__(self) -> str:
        return f"{self.kind} #{self.pk}"

    @classmethod
    def queue(cls, chat_id: int, kind: Kind, language: str) -> None:
        """Asking again before the answer has left earns no second one."""
        cls.objects.get_or_create(chat_id=chat_id, kind=kind, defaults={"language": language})


class ChatLimit(models.Model):
    """When one chat may next be written to, by any process."""

    chat = models.CharField(max_length=64, primary_key=True)
    not_before = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.chat


class GroupChat(models.Model):
    """A chat in which a group's news is posted."""

    class Service(models.TextChoices):
        TELEGRAM = "telegram", "Telegram"
        DISCORD = "discord", "Discord"

    group = models.ForeignKey(Group, models.CASCADE, related_name="chats", verbose_name=_("group"), db_index=False)
    service = models.CharField(_("service"), max_length=8, choices=Service)
    address = models.CharField(max_length=300)  # Telegram's id for the chat, or Discord's webhook, which is a secret
    title = models.CharField(_("name"), max_length=MAX_TITLE_LENGTH, blank=True)
    # It is written in their language and time zone, and ends as they leave the group.
    added_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+", verbose_name=_("added by"))
    invite = models.CharField(max_length=32)  # the group's at that time. One that replaces it is not posted
    created_at = models.DateTimeField(_("created"))
    error = models.CharField(_("last error"), max_length=200, blank=True)  # until a post goes through

    revision = models.BigIntegerField(null=True)  # the group's, at which all its news had been told
    told = models.JSONField(default=list)  # the keys of the latest news
    bulletin_sent_at = models.DateTimeField(null=True)
    bulletin_due_at = models.DateTimeField()
    leased_until = models.DateTimeField(null=True)  # while a process posts, or waits after a failure
    failures = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name = _("group’s chat")
        verbose_name_plural = _("groups’ chats")
        default_permissions = ()  # moderating is one permission, the game's
        constraints = [models.UniqueConstraint(fields=["group", "service"], name="one_chat_on_a_service")]

    def __str__(self) -> str:
        return f"{self.group} · {self.get_service_display()}"


class SharedBulletin(models.Model):
    """When a member last passed on a group's bulletin by hand."""

    group = models.OneToOneField(Group, models.CASCADE, primary_key=True, related_name="+")
    at = models.DateTimeField()
    results_since = models.DateTimeField(null=True)  # in that one

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.group_id}: {self.at}"
