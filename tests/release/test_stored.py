"""What a site stored under the first release opens whole, on SQLite and on PostgreSQL."""

import json
import random
from collections import Counter
from contextlib import contextmanager
from datetime import datetime
from io import StringIO
from pathlib import Path

import pytest
import time_machine

from tests.release.loading import load, lost, rows_of, stored_rows
from tests.release.make import SECRET_KEY
from tests.support.players import Player, run_bots
from tests.support.sites import Site

pytestmark = pytest.mark.slow

RELEASE = Path(__file__).parent / "0.1.0"
SITE = json.loads((RELEASE / "site.json").read_text())
RUNNING = ["waiting", "owing", "slap", "reflex slap", "paused", "away", "everyone away", "with a bot"]


@pytest.fixture(scope="module", params=["SQLite", "PostgreSQL"])
def upgraded(request, tmp_path_factory):
    url = request.getfixturevalue("postgres").new_database() if request.param == "PostgreSQL" else ""
    with Site(tmp_path_factory.mktemp("released"), DATABASE_URL=url, UNO_SECRET_KEY=SECRET_KEY) as site:
        site.inside(load, RELEASE)
        audit = site.command("audit")  # which migrates first
        assert audit.stdout == "Games replayed: 15. All match their snapshots.\n", audit.stderr
        yield site


@contextmanager
def as_it_was_left():
    """Its people, at the moment when the release stopped. Whatever they do is rolled back."""
    from django.db import transaction
    from django.test import Client

    api = Client(SERVER_NAME="localhost")

    def send(method, path, body, headers):
        return api.generic(method, path, body, "application/json", headers=headers)

    with time_machine.travel(datetime.fromisoformat(SITE["now"]), tick=False) as clock, transaction.atomic():
        yield {name: Player(send, name, token, None) for name, token in SITE["tokens"].items()}, clock
        transaction.set_rollback(True)


def test_every_row_is_whole(upgraded):
    stored = {(row["model"], row["pk"]): row for row in upgraded.inside(stored_rows)}
    for row in rows_of(RELEASE):
        if row["model"] == "games.standing":
            # Slaps were counted in steps of 10 ms, and are now counted exactly.
            exact = stored[row["model"], row["pk"]]["fields"]["slaps"]
            assert Counter(str(int(ms) // 10 * 10) for ms in Counter(exact).elements()) == row["fields"].pop("slaps")
        assert lost(row, stored[row["model"], row["pk"]], row["model"]) == []


def ask(questions, *, rebuild):
    from django.core.management import call_command

    with as_it_was_left() as (people, _):
        if rebuild:
            call_command("rebuild_ratings", stdout=StringIO())
        return {name: {path: people[name].get(path) for path in paths} for name, paths in questions.items()}


@pytest.mark.parametrize("rebuild", [False, True], ids=["as stored", "after rebuild_ratings"])
def test_the_api_gives_the_same_views_clocks_and_results(upgraded, rebuild):
    answers = json.loads((RELEASE / "answers.json").read_text())
    assert lost(answers, upgraded.inside(ask, answers, rebuild=rebuild)) == []


def home_pages():
    from django.test import Client

    login = SITE["login"]
    by_cookie, by_password = Client(SERVER_NAME="localhost"), Client(SERVER_NAME="localhost")
    with as_it_was_left():
        by_cookie.cookies["sessionid"] = login["cookie"]
        by_password.post("/accounts/login/", {"login": login["name"], "password": login["password"]})
        return [browser.get("/").text for browser in (by_cookie, by_password)]


def test_a_login_and_its_password_still_work(upgraded):
    for page in upgraded.inside(home_pages):
        assert "Hello, Caio!" in page
        assert "Ana invites you to play UNO" in page


def unopened_pages():
    from django.test import Client

    from games.models import Game
    from unosite.accounts.models import User

    with as_it_was_left():
        browser, statuses = Client(SERVER_NAME="localhost"), {}
        for game in Game.objects.all():
            browser.force_login(game.players.exclude(user=None)[0].user)
            for path in ("/", "/history/", f"/games/{game.pk}/", f"/games/{game.pk}/match/"):
                statuses[path] = browser.get(path, follow=True).status_code
        browser.force_login(User.named("admin"))
        for page in ["games/report/1", "games/message/1", *(f"games/game/{pk}" for pk in SITE["games"].values())]:
            statuses[page] = browser.get(f"/admin/{page}/change/").status_code
        return {path: status for path, status in statuses.items() if status != 200}


def test_every_games_pages_open(upgraded):
    assert upgraded.inside(unopened_pages) == {}


def play_on(name):
    """Returns the game's last view, what the audit finds, and how many results it left."""
    from django.utils import timezone

    from games.actions.deadlines import meet_deadline
    from games.models import Game
    from games.ratings.entering import enter_ended_games
    from games.reads.audit import difference

    dice, game = random.Random(name), Game.objects.get(pk=SITE["games"][name])
    with as_it_was_left() as (people, clock):
        players = [people[seat.name] for seat in game.players.filter(bot="")]
        for player in players:
            player.game_id = game.pk
        if game.status == "waiting":
            players[0].post("start")
        if name == "paused":
            players[0].post("resume")
        while not (game := Game.objects.get(pk=game.pk)).is_over:
            assert not game.set_aside_at
            offers = ((player, legal) for player in players if (legal := player.view()["legal"]))
            if game.deadline > timezone.now() and (offer := next(offers, None)):
                offer[0].move(**dice.choice(offer[1]), uno=True)
            else:
                clock.move_to(max(game.deadline, timezone.now()))
                meet_deadline(game.pk)
        enter_ended_games()
        return game.status, difference(game), game.results.count() == len(players)


@pytest.mark.parametrize("name", RUNNING)
def test_a_running_game_is_played_to_its_end(upgraded, name):
    status, difference, everyone_has_a_result = upgraded.inside(play_on, name)
    assert status == "finished"
    assert difference is None
    assert everyone_has_a_result


def test_the_released_manuals_bot_plays_with_the_released_tokens(upgraded):
    upgraded.serve()
    players = [upgraded.player(name, SITE["tokens"][name]) for name in ("Ana", "Bia", "João")]
    printed = run_bots(RELEASE / "bot.py", players)
    view = players[0].view()
    assert printed == [f"{view['players'][view['winner']]['name']} wins."] * 3
