import re

import pytest
from django.test import Client

from games.models import Game

pytestmark = pytest.mark.django_db


def links_in(html):
    return re.findall(r'href="([^"]+)"', html)


def test_a_notification_has_one_button_and_keeps_a_tables_name_as_text(table, clock, post_office, ana):
    game_id = table("red-1 red-2", "red-3 red-4", pace="days", cut_seconds=0)
    Game.objects.update(name='<a href="//evil.example">x</a>')
    ana.play("red-1")
    clock.run(180)
    [message] = post_office.messages
    button, unsubscribe = links_in(message.html)
    assert button.endswith(f"/games/{game_id}/")
    assert f"<{unsubscribe}>" == message["List-Unsubscribe"]
    assert "&lt;a href=" in message.html
    assert "src=" not in message.html


def test_a_reset_mail_has_its_link_as_a_button_and_as_text(post_office):
    Client().post("/accounts/password/reset/", {"email": "ana@example.org"})
    [message] = post_office.messages
    [button] = links_in(message.html)
    assert "/accounts/password/reset/key/" in button
    assert button in message.get_content()
