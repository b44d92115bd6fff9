from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from games.engine.formats.requests import MAX_REASON_LENGTH
from games.models.game import Game
from games.models.play import Message

MODERATORS = "Moderators"  # the group of rights that the site makes


class Report(models.Model):
    """About a game, a player in it, one of that player's messages, or a group."""

    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        ACTED = "acted", _("Acted on")
        DISMISSED = "dismissed", _("Dismissed")

    status = models.CharField(_("status"), max_length=9, choices=Status, default=Status.OPEN, db_index=True)
    reporter = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="reports_made", verbose_name=_("reporter")
    )
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="reports", verbose_name=_("game"))
    group = models.ForeignKey(
        "groups.Group", models.CASCADE, null=True, related_name="reports", verbose_name=_("group")
    )
    player = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="reports_received", verbose_name=_("player")
    )
    message = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+", verbose_name=_("message"))
    about_closed_account = models.BooleanField(default=False)  # so `player` is empty, yet it is not about the game
    kept_text = models.TextField(_("message"), blank=True)  # of such an account's message, while the report is open
    reason = models.CharField(_("complaint"), max_length=MAX_REASON_LENGTH)
    created_at = models.DateTimeField(_("time"))

    class Meta:
        verbose_name = _("report")
        verbose_name_plural = _("reports")
        permissions = [("moderate", "Can moderate games, chat and players")]

    def __str__(self) -> str:
        return str(_("Report %(number)s") % {"number": self.pk})

    @classmethod
    def shown_to(cls, moderator: Any) -> "models.QuerySet[Report]":
        """Nobody learns who reported them, but a superuser, who could anyway and may be the only moderator."""
        return cls.objects.all() if moderator.is_superuser else cls.objects.exclude(player=moderator.pk)

    @classmethod
    def awaiting(cls, moderator: Any) -> "models.QuerySet[Report]":
        return cls.shown_to(moderator).filter(status=cls.Status.OPEN)

    @property
    def topic(self) -> str:
        """Of the notifications that tell moderators of it."""
        return f"report-{self.pk}"


class AuditEntry(models.Model):
    """What a moderator did. The database refuses to change or delete a row.

    So it holds plain ids: a foreign key would have to be cleared when an account is closed.
    """

    class Action(models.TextChoices):
        PAUSE = "pause", _("Pause")
        RESUME = "resume", _("Resume")
        MORE_TIME = "more_time", _("Give more time")
        TIME_OUT = "time_out", _("Time out the turn")
        REPLACE = "replace", _("Replace with a bot")
        REMOVE = "remove", _("Remove from the game")
        END = "end", _("End without a result")
        ANNUL = "annul", _("Annul")
        HIDE = "hide", _("Hide the message")
        WARN = "warn", _("Warn")
        MUTE = "mute", _("Mute in chat")
        BAN = "ban", _("Ban")
        UNWARN = "unwarn", _("Withdraw warnings")
        UNMUTE = "unmute", _("Lift the mute")
        UNBAN = "unban", _("Lift the ban")
        DISMISS = "dismiss", _("Dismiss the report")
        RESET_LINK = "reset_link", _("Make a password-reset link")
        REMOVE_2FA = "remove_2fa", _("Remove two-factor login")
        UNNAME = "unname", _("Remove the table’s name")
        RENAME = "rename", _("Rename the group")
        CLOSE = "close", _("Close the group")
        CANCEL = "cancel", _("Cancel the tournament")
        UNTITLE = "untitle", _("Remove the tournament’s name")
        UNPAIR = "unpair", _("Stop the TV")
        DISCONNECT = "disconnect", _("Disconnect the chat")
        NEW_NAME = "new_name", _("Make them choose a new name")
        PROMOTE = "promote", _("Make a moderator")
        DEMOTE = "demote", _("Unmake a moderator")
        ERASE = "erase", _("Close the account")
        DOWNLOAD = "download", _("Download a backup")

    at = models.DateTimeField(_("time"))
    moderator_id = models.BigIntegerField()
    action = models.CharField(_("action"), max_length=10, choices=Action)
    game_id = models.BigIntegerField(_("game"), null=True, db_index=True)
    player_id = models.BigIntegerField(null=True, db_index=True)  # a user's
    group_id = models.BigIntegerField(_("group"), null=True)
    message_id = models.BigIntegerField(_("message"), null=True)
    report_id = models.BigIntegerField(_("report"), null=True)
    until = models.DateTimeField(_("until"), null=True)
    reason = models.CharField(_("reason"), max_length=MAX_REASON_LENGTH)

    class Meta:
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit log")
        default_permissions = ["view"]

    def __str__(self) -> str:
        return self.get_action_display()
