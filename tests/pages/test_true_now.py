"""A page says what is true now."""

import pytest
from django.test import Client

from games import pushes
from games.actions.lock import locked
from games.reads.story import story_since
from tests.pages.test_accounts import sign_up
from tests.support.mail import send_through
from tests.support.players import cards
from unosite.accounts.models import User

pytestmark = pytest.mark.django_db

HOUR, DAY = 3600, 86_400


def lobby(player):
    return player.browser.get("/").text.replace("\xa0", " ")


@pytest.mark.parametrize(("seconds", "left"), [(8 * HOUR, "8 hours"), (3 * DAY, "3 days"), (7 * DAY, "1 week")])
@pytest.mark.parametrize("card", ["red-1", "red-9"])
def test_a_fresh_turn_shows_its_whole_time_from_the_moment_the_card_lands(table, clock, ana, bia, card, seconds, left):
    table("red-1 red-9 red-2", "red-3 red-4", pace="days", turn_seconds=seconds, forced=False)
    ana.play(card)
    assert f"{left} left" in lobby(bia)
    clock.run(20)
    assert f"{left} left" in lobby(bia)


def test_the_time_left_is_not_rounded_up_by_a_day(table, clock, ana):
    table("red-1 red-2", "red-3 red-4", pace="days", turn_seconds=3 * DAY)
    clock.run(DAY - HOUR)
    assert "2 days, 1 hour left" in lobby(ana)


def test_the_lobby_hears_when_a_turn_is_given_more_time(
    table, ana, bia, monkeypatch, django_capture_on_commit_callbacks
):
    table("red-1 red-2", "red-3 red-4", pace="days", public=False, turn=1)
    told = []
    monkeypatch.setattr(pushes, "push_to_user", lambda user_id, game_id, awaited: told.append(user_id))
    with django_capture_on_commit_callbacks(execute=True):
        ana.post("more-time")
    assert told == [User.named("Bia").pk]


@pytest.mark.parametrize("then", ["is invited again", "joins"])
def test_declined_is_said_only_until_the_guest_changes_their_mind(ana, bia, then):
    bia.game_id = ana.open_table()["id"]
    ana.post("invite", name="Bia")
    bia.post("decline")
    assert "Bia declined" in ana.browser.get(f"/games/{ana.game_id}/").text
    bia.post("join") if then == "joins" else ana.post("invite", name="Bia")
    assert "Bia declined" not in ana.browser.get(f"/games/{ana.game_id}/").text


def test_a_stand_ins_moves_are_called_its_own_and_the_players_theirs(table, clock, ana, bia):
    game_id = table("red-1 green-2 green-3", "red-3 red-4", cut_seconds=0)
    with locked(game_id) as locked_table:
        locked_table.players[0].away = True
    clock.run(2)
    ana.post("back")
    bia.play("red-3")
    ana.play("green-3")

    def told(player):
        return [line for entry in story_since(player.view(), 0, 99) for line in entry["lines"] if "played" in line]

    assert told(ana) == ["The bot standing in for you played a red 1.", "Bia played a red 3.", "You played a green 3."]
    assert told(bia)[0] == "The bot standing in for Ana played a red 1."


@pytest.mark.parametrize("state", ["playing", "paused", "replaced", "resigned"])
def test_the_view_says_that_talk_costs_exactly_when_it_does(table, mod, ana, bia, state):
    game_id = table("red-7 red-1 red-2", "red-3 red-4", "red-6 red-8", public=False)
    ana.play("red-7")
    if state == "paused":
        ana.post("pause")
    if state == "replaced":
        mod.do("replace", f"games/game/{game_id}", player=User.named("Bia").pk)
    if state == "resigned":
        bia.move("resign")
    before = bia.view()
    assert before["talk_costs"] == (state == "playing")
    assert cards(bia.post("chat", text="la"))[1] == cards(before)[1] + before["talk_costs"]


@pytest.mark.parametrize(
    ("server", "told"),
    [("takes it", "Confirmation email sent"), ("refuses", "could not be sent"), ("none", "has no mail server")],
)
def test_mail_is_called_sent_only_when_it_was(client, settings, post_office, server, told):
    post_office.refusal = "550 No such mailbox" if server == "refuses" else None
    if server == "none":
        send_through(settings, "django.core.mail.backends.dummy.EmailBackend")
    again = {"email": "joao@example.org", "action_send": ""}
    for page in (sign_up(client, email="joao@example.org"), client.post("/accounts/email/", again, follow=True)):
        assert told in page.text
        assert ("Confirmation email sent" in page.text) == (server == "takes it")
    page = client.post("/accounts/password/reset/", {"email": "ana@example.org"}, follow=True)
    assert ("a link is on its way" in page.text) == (server == "takes it")
    assert ("Send me a code" in Client().get("/accounts/login/code/").text) == (server != "none")
