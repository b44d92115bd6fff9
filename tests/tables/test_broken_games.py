"""A game that cannot be read, or whose timer raises, is set aside. It can be ended, and it shields nobody."""

import pytest

from games.accounts.models import User
from games.engine.deciding import absence
from games.models import Game, LoggedMove, PendingGameUpdate, Player
from games.profiles.closing import close_account
from games.tables.tasks import sweep

pytestmark = [pytest.mark.django_db, pytest.mark.breaks_a_game]

HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")


def break_the_timer(monkeypatch):
    monkeypatch.setattr(absence, "time_out", lambda table: 1 / 0)


@pytest.fixture(params=["unreadable", "its timer raises"])
def broken(request, table, clock, ana, monkeypatch):
    """Its deadline has passed, and no worker has looked yet."""
    game_id = table(*HANDS, cut_seconds=0)
    ana.play("red-1")
    if request.param == "unreadable":
        Game.objects.update(snapshot="garbage")
        LoggedMove.objects.update(body={"do": "dance"}, events="garbage")
    else:
        break_the_timer(monkeypatch)
    clock.skip(31)
    return game_id


def test_it_shows_in_the_checks_the_metrics_and_the_admin(broken, clock, client, mod, settings):
    clock.run(100)
    sweep()
    assert client.get("/healthz").status_code == 200
    assert client.get("/readyz").text == "A game is broken, and set aside for a moderator.\n"
    settings.METRICS_TOKEN = "sixteen letters!"
    metrics = client.get("/metrics", headers={"Authorization": "Bearer sixteen letters!"}).text.splitlines()
    assert {"uno_deadline_lateness_seconds 100.0", "uno_games_set_aside 1.0"} <= set(metrics)
    assert f"/admin/games/game/{broken}/change/" in mod.browser.get("/admin/").text
    assert "broken, and set aside" in mod.browser.get(f"/admin/games/game/{broken}/change/").text


def test_its_players_are_told_and_their_other_pages_open(broken, bia):
    assert bia.refused("draw") == "set_aside"
    assert bia.request("GET", "events").json()["error"] == "set_aside"
    for page in ("/", "/history/", "/settings/data.json", f"/games/{broken}/"):
        assert bia.browser.get(page, follow=True).status_code == 200
    assert bia.request("GET", "/games").status_code == 200


def test_a_moderator_ends_it(broken, clock, client, mod, bia):
    assert "Done:" in mod.do("end", f"games/game/{broken}")
    clock.run(0)
    sweep()
    assert bia.view()["status"] == "abandoned"
    assert client.get("/readyz").text == "ok\n"
    for page in ("/", "/history/", "/settings/data.json", f"/games/{broken}/"):
        assert bia.browser.get(page, follow=True).status_code == 200


def test_its_player_can_be_banned(broken, mod):
    assert "Done:" in mod.do("ban", f"accounts/user/{User.named('Bia').pk}")
    assert User.named("Bia").is_banned
    assert Player.objects.get(name="Bia").away
    assert not PendingGameUpdate.objects.exists()


def test_its_player_can_close_their_account(broken):
    close_account(User.named("Bia"))
    assert User.named("Bia") is None
    assert list(Player.objects.values_list("name", "away")) == [("Ana", False), ("Anon", True)]


def test_once_mended_it_goes_on_by_itself(table, clock, ana, monkeypatch):
    table(*HANDS)
    with monkeypatch.context() as until_mended:
        break_the_timer(until_mended)
        clock.run(3600)
    clock.run(31)
    assert Game.objects.get().set_aside_at is None
    assert LoggedMove.objects.count() == 1
    assert ana.view()["turn"] == 1
