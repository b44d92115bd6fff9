import re

import pytest
from django.db import transaction
from django.test import Client

from games.accounts.models import User
from games.models import Notification
from games.notifications import outbox
from games.tables.tasks import credit_running_games
from tests.support.rigging import be_present, set_user, web_heartbeat

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-3 yellow-skip", "red-4 red-6 red-8 green-reverse")
MINUTE, HOUR = 60, 3600


@pytest.fixture
def days(table, post_office):
    return lambda *hands, **settings: table(*(hands or HANDS), **{"pace": "days", "cut_seconds": 0, **settings})


def test_a_turn_notification_says_what_happened_in_the_readers_language_and_zone(
    days, clock, post_office, ana, bia, settings
):
    settings.SITE_URL = "https://uno.example.org"
    set_user("Bia", browser_language="pt-br", time_zone="America/Sao_Paulo")
    game_id = days("wild-draw4 red-2 red-3", HANDS[1])
    ana.play("wild-draw4", color="red")
    clock.run(3 * MINUTE)
    [message] = post_office.messages
    assert (message["To"], message["Subject"]) == ("bia@example.org", f"[UNO] É a sua vez: Mesa {game_id}, com Ana")
    assert message.get_content().splitlines()[2:6] == [
        "Ana jogou um Curinga +4 e pediu vermelho. Você comprou 4 cartas.",
        "Você tem até terça-feira, 5 de março, 19:00 (horário de Brasília).",
        "",
        f"https://uno.example.org/games/{game_id}/",
    ]


def test_turns_in_several_games_within_minutes_make_one_email(days, clock, post_office):
    games = []
    for _ in range(3):
        games.append(days())
        clock.run(80)
    assert post_office.subjects() == [("ana", "It is your turn in 3 games")]
    assert [int(found) for found in re.findall(r"/games/(\d+)/", post_office.messages[0].get_content())] == games


def test_it_is_put_off_while_the_player_is_present_and_not_dropped(days, clock, post_office):
    days()
    for _ in range(20):
        be_present("Ana")
        clock.run(25)
    assert post_office.subjects() == []
    clock.run(5)
    assert post_office.subjects() == [("ana", "It is your turn")]


def test_it_is_dropped_once_the_turn_has_passed_or_was_played_for_them(days, clock, post_office, ana):
    days("red-1 red-2 red-3", "red-4 green-2 green-3", "red-6 red-8")
    clock.run(MINUTE)
    ana.play("red-1")
    clock.run(HOUR)
    assert post_office.subjects() == [("caio", "It is your turn")]


def test_notifications_wait_for_the_morning(days, clock, post_office):
    set_user("Ana", time_zone="Asia/Tokyo")
    clock.run(2 * HOUR)  # 23:00 there
    days()
    clock.run(9 * HOUR - 1)
    assert post_office.subjects() == []
    clock.run(1)
    assert post_office.subjects() == [("ana", "It is your turn")]


def test_live_games_and_unverified_addresses_get_no_mail(days, clock, post_office, ana, zeca):
    days(pace="live", turn_seconds=HOUR)
    set_user("Zeca", email="zeca@example.org")
    zeca.open_table(ana, pace="days")
    zeca.post("start")
    zeca.move("resign")
    clock.run(2 * HOUR)
    assert post_office.subjects() == [("ana", "The game is over")]


def test_invitations_and_reflex_slaps_are_told_while_they_stand(days, clock, post_office, ana, bia, caio):
    caio.game_id = ana.open_table()["id"]
    for name in ("Bia", "Bia", "Caio"):
        ana.press("invite", name=name)
    caio.press("decline")
    days("red-9 red-1 red-2", "red-3 red-4", reflex_slap=True)
    ana.play("red-9")
    ana.post("reflex")
    ana.move("slap")
    clock.run(HOUR)
    assert post_office.subjects() == [("bia", "You are invited"), ("bia", "A reflex slap awaits you")]
    assert "/join/" in post_office.messages[0].get_content()


def test_one_click_unsubscribes_from_that_kind_alone(days, clock, post_office):
    days()
    clock.run(3 * MINUTE)
    assert post_office.messages[0]["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    [link] = re.findall(r"List-Unsubscribe:\s+<(http\S+)>", post_office.raw[0].decode())
    provider = Client(enforce_csrf_checks=True)
    assert provider.post(link[:-3] + "xx/").status_code == 404
    assert provider.get(link).status_code == 200
    assert User.named("Ana").notifications_off == []
    assert provider.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    days()
    clock.run(20 * HOUR)
    assert post_office.subjects()[1:] == [("ana", "Your time is running out")] * 2


def test_a_server_that_is_down_delays_notifications_and_loses_none(days, clock, post_office, ana):
    days()
    clock.run(3 * MINUTE)
    post_office.stop()
    ana.play("red-1")
    days("red-1 red-2", "red-3 red-4", "red-6 red-8", turn=2)
    clock.run(5 * HOUR)
    post_office.start()
    post_office.refusal = "451 Try later"
    clock.run(HOUR)
    assert len(post_office.subjects()) == 1
    post_office.refusal = None
    clock.run(HOUR)
    assert sorted(post_office.subjects()) == [(name, "It is your turn") for name in ("ana", "bia", "caio")]


def test_a_notification_held_by_a_worker_that_died_is_sent_by_the_next(days, clock, post_office):
    days()
    clock.skip(3 * MINUTE)
    assert outbox._lease_next("email")
    outbox.deliver("email")
    assert post_office.subjects() == []
    clock.skip(5 * MINUTE)
    outbox.deliver("email")
    assert post_office.subjects() == [("ana", "It is your turn")]


def test_a_move_that_is_rolled_back_leaves_the_outbox_as_it_was(days, ana):
    days()
    before = list(Notification.objects.values())
    with transaction.atomic():
        ana.play("red-1")
        assert list(Notification.objects.values()) != before
        transaction.set_rollback(True)
    assert list(Notification.objects.values()) == before


def test_the_last_to_go_away_is_told_that_the_game_will_be_abandoned(days, clock, post_office):
    days(people=1, turn_seconds=60, forced=False)
    clock.run(10 * MINUTE)
    assert "If nobody is back in 14 days" in post_office.messages[-1].get_content()


def test_a_warning_that_is_due_survives_an_outage(days, clock, post_office):
    days(turn_seconds=10 * HOUR)
    clock.run(7 * HOUR)
    clock.skip(2 * HOUR)
    web_heartbeat()
    clock.skip(10 * MINUTE)
    web_heartbeat()
    credit_running_games(due_within=None)
    clock.run(1)
    assert post_office.subjects()[-1] == ("ana", "Your time is running out")


def test_an_invitation_is_not_mailed_once_its_sender_is_blocked(clock, post_office, ana, bia):
    ana.open_table()
    ana.press("invite", name="Bia")
    bia.browser.post(f"/block/{User.named('Ana').pk}/", headers={"Referer": "nonsense"})
    clock.run(MINUTE)
    assert post_office.subjects() == []
