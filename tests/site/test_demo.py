import re
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from games.accounts.models import User
from games.groups.models import Group
from games.history.replay import difference
from games.models import Game, Heartbeat, LoggedMove, Outage, Player, Result, Standing
from games.site import demo as site_demo
from games.tournaments.models import Tournament

pytestmark = pytest.mark.django_db


def demo():
    printed = StringIO()
    call_command("demo", stdout=printed)
    return dict(re.findall(r"(\S+) +password: (\S+)", printed.getvalue()))


def logged_in(name, password):
    browser = Client()
    answer = browser.post("/accounts/login/", {"login": name, "password": password})
    return browser if answer.status_code == 302 else None


@pytest.mark.slow
def test_it_makes_a_site_that_looks_lived_in(monkeypatch):
    monkeypatch.setattr(site_demo, "LIVE_GAMES", 3)
    monkeypatch.setattr(site_demo, "GAMES_OVER_DAYS", 1)
    monkeypatch.setattr(site_demo, "ROUNDS_BY_SEASON", (1, 1))
    # A site that was started and stopped before.
    now = timezone.now()
    Outage.objects.create(started_at=now - timedelta(days=9), ended_at=now - timedelta(days=8))
    Heartbeat.objects.create(kind=Heartbeat.WEB, at=now - timedelta(days=7))
    passwords = demo()

    finished = Game.objects.filter(status="finished")
    assert finished.earliest("ended_at").ended_at < now - timedelta(days=7)
    assert {game.pace for game in finished} == {"live", "days"}
    assert (
        Result.objects.filter(rated=True).count()
        == Player.objects.filter(game__in=finished.filter(with_name_only=False, rated=True)).count()
    )
    assert Standing.objects.filter(best_slap__gt=300).exists()
    assert not LoggedMove.objects.filter(at__gt=timezone.now()).exists()
    assert not LoggedMove.objects.filter(body__do="timeout").exists()
    assert not any(difference(game) for game in Game.objects.exclude(started_at=None))

    player = logged_in("demo", passwords["demo"])
    view = player.get("/games/next/", follow=True).context["boot"]["view"]
    assert view["pace"] == "days"
    assert view["turn"] == view["seat"]
    assert bool(view["legal"])
    assert Game.objects.get(pk=view["id"]).deadline > now + timedelta(days=6)
    assert all(player.get("/").context[part] for part in ("invitations", "my_games", "open_tables", "to_watch"))
    group = player.get(Group.objects.get().get_absolute_url()).context
    assert group["champions"]
    assert [step.line["games"] for step in group["ranked"]] == [1] * 8
    night = player.get(Tournament.objects.get().get_absolute_url()).context["board"]
    assert (night.tournament.status, len(night.champions), len(night.rounds)) == ("finished", 1, 2)
    assert User.objects.get(name_only=True).memberships.count() == 1
    assert player.get("/admin/").status_code == 302
    moderator = logged_in("demo-moderator", passwords["demo-moderator"])
    assert "Propaganda no chat" in moderator.get("/admin/games/report/").text
    assert User.objects.exclude(password__startswith="!").count() == 2

    games, again = Game.objects.count(), demo()
    assert Game.objects.count() == games
    assert logged_in("demo", again["demo"])
    assert not logged_in("demo", passwords["demo"])


@pytest.mark.parametrize("name", ["Ana", "demo"])
def test_it_refuses_a_site_that_has_real_users(person, name):
    person(name)
    with pytest.raises(CommandError, match="real users"):
        demo()
    assert User.objects.get().password == "md5$salt$unknown"
    assert Game.objects.count() == 0
