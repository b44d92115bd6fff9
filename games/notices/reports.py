"""Tells the moderators of each new report, whether it is about a game or a group."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from games.models import Notice, Report
from games.notices import posting
from unosite.accounts.models import User


def tell_moderators(instance: Report, created: bool, raw: bool, **signal: Any) -> None:
    """The notice holds nobody's name or words, since mail and lock screens are read by others."""
    if not created or raw:
        return
    told = User.moderators().exclude(pk__in=[instance.reporter_id or 0, instance.player_id or 0])
    path = reverse("admin:games_report_change", args=[instance.pk])

    def words(reader: User) -> posting.Words:
        return {
            "about": str(instance),
            "lines": [_("A player asks the moderators to look at something.")],
            "path": path,
        }

    posting.post(Notice.Kind.REPORT, instance.topic, told, words)
