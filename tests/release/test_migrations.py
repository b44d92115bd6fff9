from importlib import import_module

import pytest

from games.accounts.models import User
from games.notifications.kinds import KINDS
from tests.support import rigging
from tests.support.rigging import run_its_python

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-9", "red-3 red-4 green-0", "green-1 green-2")
DAYS = {"pace": "days", "cut_seconds": 0, "forced": False}


def lobby(player):
    return player.browser.get("/").text


def test_an_upgrade_marks_no_old_chat_unread_and_wakes_no_silenced_channel(table, ana, bia):
    table(*HANDS, **DAYS)
    bia.post("chat", text="oi")
    upgrade = import_module("games.migrations.0007_fill_read_chat_and_stopped_mail")
    rigging.set_user("Ana", notifications_off=["push.turn", *(f"email.{kind}" for kind in upgrade.OLD_KINDS)])
    run_its_python("games", "0007_fill_read_chat_and_stopped_mail")
    off = User.named("Ana").notifications_off
    assert "unread" not in lobby(ana)
    assert "email.full" in off
    assert "push.full" not in off


def test_a_channel_with_every_shown_kind_off_is_switched_off_as_a_whole(ana, bia, mod):
    all_but_reports = [f"email.{kind}" for kind in KINDS if kind != "report"]
    rigging.set_user("Ana", notifications_off=[*all_but_reports, "push.turn"])
    rigging.set_user("Bia", notifications_off=all_but_reports[1:])
    rigging.set_user("Mod", notifications_off=all_but_reports)
    run_its_python("accounts", "0014_channels_off")
    assert dict(User.objects.values_list("username", "channels_off")) == {"Ana": ["email"], "Bia": [], "Mod": []}
