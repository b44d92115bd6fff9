"""What the lobby and the table say to someone who has been gone."""

from importlib import import_module

import pytest
from django.apps import apps

from games.actions import protection, visits
from games.models import Game
from games.reads import lists, playback
from tests.support import rigging
from tests.support.mail import SMTP, send_through
from unosite.accounts.models import User

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-9", "red-3 red-4 green-0", "green-1 green-2")
DAYS = {"pace": "days", "cut_seconds": 0, "forced": False}
FORM = {"pace": "days", "live_turn": 30, "days_turn": 86_400, "seats": 4, "slap": "on"}


def lobby(player):
    return player.browser.get("/").text


def test_the_lobby_counts_what_others_wrote_until_it_is_read(table, ana, bia, caio):
    game_id = table(*HANDS, **DAYS)
    first = bia.post("chat", text="oi")["version"]
    for player in (bia, ana, caio):
        player.post("chat", text="tudo bem?")
    assert "3 unread messages" in lobby(ana)
    visits.note_chat_read(User.named("Ana"), game_id, first)
    protection.block(User.named("Ana"), User.named("Caio"))
    assert "1 unread message<" in lobby(ana)


def test_the_lobby_says_when_a_bot_plays_my_hand(table, ana, bia):
    rigging.send_away(table(*HANDS, turn=2, **DAYS), 0)
    assert ["A bot is playing your hand" in lobby(player) for player in (ana, bia)] == [True, False]


def test_a_game_that_ended_meanwhile_stays_in_the_lobby_until_it_is_seen(table, clock, ana, bia, caio):
    game_id = table("red-1", *HANDS[1:], pace="days")
    caio.move("resign")
    clock.run(5)
    visits.note_end_seen(User.named("Bia"), game_id)
    assert ["See how it ended" in lobby(player) for player in (ana, bia, caio)] == [True, False, False]
    clock.skip(14 * 86_400)
    assert not lists.ended_unseen(User.named("Ana"))


def test_a_playback_has_each_scene_as_that_seat_saw_it(table, ana, bia, caio, zeca):
    table(*HANDS, draw="yellow-7", **DAYS)
    ana.play("red-1")
    bia.play("red-3")
    caio.move("draw")
    scenes = caio.get("playback?after=1")["scenes"]
    assert [(scene["number"], scene["table"]["top"], scene["cards"], len(scene["hand"])) for scene in scenes] == [
        (1, "red-1", [2, 3, 2], 2),
        (2, "red-3", [2, 2, 2], 2),
        (3, "red-3", [2, 2, 3], 3),
    ]
    assert [scene["lines"][:1] for scene in scenes] == [[], ["Bia played a red 3."], ["You drew 1 card: yellow 7."]]
    for other in (ana, zeca):
        assert not any(card in str(other.get("playback")) for card in ("yellow", "green", "red-4"))
    assert [scene["number"] for scene in ana.get(f"playback?after={10**30}")["scenes"]] == [3]


def test_a_long_run_is_played_from_near_its_end(table, ana, bia, monkeypatch):
    monkeypatch.setattr(playback, "MAX_SCENES", 1)
    table(*HANDS, **DAYS)
    ana.play("red-1")
    bia.play("red-3")
    assert [scene["number"] for scene in ana.get("playback")["scenes"]] == [1, 2]


def test_there_is_none_before_the_deal(ana):
    ana.open_table()
    assert ana.request("GET", "playback").json()["error"] == "not_started"


@pytest.mark.parametrize(
    ("posted", "mode"),
    [
        ({"slap_mode": "ahead"}, "ahead"),
        ({}, "ahead"),
        ({"slap_mode": "window"}, "window"),
        ({"slap_mode": "reflex"}, "reflex"),
        ({"slap_mode": "ahead", "pace": "live"}, "window"),
    ],
)
def test_the_form_takes_a_slap_mode_and_the_released_box(ana, posted, mode):
    ana.browser.post("/games/new/", FORM | posted)
    assert Game.objects.get().limits.slap_mode == mode


@pytest.mark.parametrize(
    ("pace", "verified", "offered"), [("days", False, True), ("days", True, False), ("live", False, False)]
)
def test_notices_are_offered_to_whoever_none_can_reach(table, ana, bia, pace, verified, offered):
    if verified:
        rigging.verify_email("Ana")
    for sit in (lambda: ana.open_table(pace=pace), lambda: table(*HANDS, pace=pace)):
        sit()
        assert ('id="push"' in ana.browser.get(f"/games/{ana.game_id}/").text) == offered


@pytest.mark.parametrize("mail_server", [SMTP, "django.core.mail.backends.dummy.EmailBackend"])
def test_email_is_offered_where_the_site_can_send_it(ana, settings, mail_server):
    send_through(settings, mail_server)
    ana.open_table(pace="days")
    assert ("Add an email" in ana.browser.get(f"/games/{ana.game_id}/").text) == (mail_server == SMTP)
    assert ("This site sends no email." in ana.browser.get("/settings/").text) != (mail_server == SMTP)


def test_an_upgrade_marks_no_old_chat_unread_and_wakes_no_silenced_channel(table, ana, bia):
    table(*HANDS, **DAYS)
    bia.post("chat", text="oi")
    upgrade = import_module("games.migrations.0007_fill_read_chat_and_stopped_mail")
    rigging.set_user("Ana", notices_off=["push.turn", *(f"email.{kind}" for kind in upgrade.OLD_KINDS)])
    for step in upgrade.Migration.operations:
        step.code(apps, None)
    off = User.named("Ana").notices_off
    assert "unread" not in lobby(ana)
    assert "email.full" in off
    assert "push.full" not in off
