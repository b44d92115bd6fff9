from importlib import import_module

import pytest
from django.apps import apps

from games.accounts.models import User
from tests.support import rigging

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
    for step in upgrade.Migration.operations:
        step.code(apps, None)
    off = User.named("Ana").notifications_off
    assert "unread" not in lobby(ana)
    assert "email.full" in off
    assert "push.full" not in off
