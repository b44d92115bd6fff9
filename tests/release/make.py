"""Writes a release's fixtures. Run it once, on the commit that is released: python -m tests.release.make FOLDER"""

import json
import os
import re
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from io import StringIO
from pathlib import Path

import django
import time_machine

from tests.release import surface
from tests.support import rigging
from tests.support.players import Player

SECRET_KEY = "This key signs the login in a release's fixtures, and no real site."
PASSWORD = "tapa no monte"
HOUR = 3600
OUR_APPS = ("accounts", "games")


class Story:
    """A small site's past and present, made through its API and its pages."""

    def __init__(self, traveller):
        from django.test import Client

        self.traveller, self.games, self.people = traveller, {}, {}
        api = Client()

        def send(method, path, body, headers):
            return api.generic(method, path, body, "application/json", headers=headers)

        for name in ("Ana", "Bia", "João", "Duda", "admin"):
            self.people[name] = Player(send, *rigging.new_account(name))
        rigging.make_moderator("admin")
        rigging.verify_email("Bia")
        rigging.set_user("Bia", time_zone="America/Recife", language="pt-br")
        self.browser = Client()
        self.browser.post("/accounts/signup/", {"username": "Caio", "password1": PASSWORD})

    def wait(self, seconds):
        from games.actions import deadlines
        from games.models import Game
        from games.ratings.entering import enter_ended_games

        end = datetime.now(UTC) + timedelta(seconds=seconds)
        while game := Game.objects.filter(deadline__lte=end).order_by("deadline").first():
            self.traveller.move_to(max(game.deadline, datetime.now(UTC)))
            deadlines.meet_deadline(game.pk)
        self.traveller.move_to(end)
        enter_ended_games()

    def deal(self, name, *players, bot=None, **settings):
        host, *guests = players
        self.games[name] = host.open_table(*guests, **{"cut_seconds": 0, **settings})["id"]
        if bot:
            host.post("bots", level=bot)
        host.post("start")

    def reach(self, name, state, *players, most=25, seconds=0.0, **settings):
        """Deals until a game gets there in few moves, so that the fixtures stay small."""
        from django.db import transaction

        while True:
            with transaction.atomic():
                self.deal(name, *players, **settings)
                for _ in range(most):
                    if state(players[0].view()):
                        return
                    self.step(players, seconds)
                transaction.set_rollback(True)

    def step(self, players, seconds):
        if seconds:
            self.wait(seconds)
        for player in players:
            view = player.view()
            if view["reflex"] is None and view["legal"]:
                player.move(**max(view["legal"], key=lambda move: move.get("count", 0)), uno=True)
                return

    def moderate(self, action, **subjects):
        from games.actions.moderation import Action, Deed, moderate
        from unosite.accounts.models import User

        moderate(Deed(moderator=User.named("admin"), action=Action(action), reason="A sample", **subjects))

    def until_away(self, absent, present):
        while not absent.view()["players"][0]["away"]:
            self.step([present], 0)
            self.wait(30)


def the_past(story):
    from games.actions.closing import close_account
    from games.models import Game
    from unosite.accounts.models import User

    ana, bia, joao, duda, _ = story.people.values()

    def over(view):
        return view["status"] == "finished"

    story.reach("won", over, ana, bia, joao, most=40, seconds=0.217)
    ana.post("chat", text="Boa! <b>gg</b> 🎉")
    joao.post("report", reason="Se gabando", message=ana.view()["version"])
    story.reach("won over days", over, ana, bia, seconds=0.333, pace="days")
    story.reach("won with a bot", over, ana, most=60, seconds=0.7, bot="hard")
    story.deal("resigned before any play", ana, bia)
    bia.move("resign")
    story.deal("resigned against someone away", joao, ana, rules={"slap": False})
    story.until_away(joao, ana)
    ana.move("resign")
    story.deal("annulled", bia, joao)
    joao.move("resign")
    story.wait(1)
    story.moderate("annul", game=Game.objects.get(pk=bia.game_id))
    story.deal("abandoned", ana, joao)
    story.moderate("end", game=Game.objects.get(pk=ana.game_id))
    story.deal("left by a closed account", duda, ana, public=False)
    duda.post("pause")
    close_account(User.named("Duda"))
    del story.people["Duda"]
    story.wait(HOUR)


def the_present(story):
    from unosite.accounts.models import User

    ana, bia, joao, _ = story.people.values()
    days = {"pace": "days", "turn_seconds": 24 * HOUR}

    story.deal("everyone away", ana, joao, rules={"slap": False})
    story.wait(200)
    story.deal("paused", joao, bia, public=False, **days)
    story.wait(100)
    joao.post("chat", text="Já volto")
    joao.post("pause")
    story.deal("away", joao, ana, rules={"slap": False})
    story.until_away(joao, ana)

    story.games["waiting"] = ana.open_table(bia, public=False, **days)["id"]
    for name in ("João", "Caio"):
        ana.post("invite", name=name)
    joao.post(f"/games/{ana.game_id}/decline")
    story.reach("owing", lambda view: view["owed"] and not view["window"], ana, bia, **days)
    ana.post("orders", cut=True)
    story.reach("slap", lambda view: view["window"], ana, joao, bia)
    ana.move("slap")
    story.reach("reflex slap", lambda view: view["window"], ana, bia, reflex_slap=True, **days)
    ana.post("reflex")
    story.deal("with a bot", bia, bot="hard", **days)
    story.moderate("warn", player=User.named("João"))
    bia.post("/me/vacation", days=2)
    bia.request("PUT", "/me/blocked/Caio")


def answers(story):
    """What the API tells each person, by address."""
    from games.models import Game

    told = {}
    for name, person in story.people.items():
        paths = ["/me", "/history", "/invitations", f"/players/{name}"]
        for game in Game.objects.filter(players__name=name):
            paths += [f"/games/{game.pk}"]
            paths += [f"/games/{game.pk}/events"] * (game.pk in (story.games["won"], story.games["paused"]))
        told[name] = {path: person.get(path) for path in paths}
    return told


def write(folder, story):
    from django.apps import apps
    from django.core import serializers
    from django.core.management import call_command
    from django.db.migrations.loader import MigrationLoader
    from django.test import Client

    from games.models import Game
    from games.reads.logs import record_of

    def save(name, content):
        (folder / name).write_text(json.dumps(content, ensure_ascii=False, separators=(",", ":")) + "\n")

    def save_lines(name, rows):
        (folder / name).write_text("".join(json.dumps(row, ensure_ascii=False, default=str) + "\n" for row in rows))

    # Not `dumpdata`, which rounds times to the millisecond.
    rows = (row for model in apps.get_models() for row in model._base_manager.order_by("pk"))
    save_lines("database.jsonl", serializers.serialize("python", rows))
    save("answers.json", answers(story))
    ended = Game.objects.filter(status__in=Game.OVER).order_by("pk")
    save_lines("records.jsonl", map(record_of, ended))
    call_command("replay", folder / "records.jsonl", stdout=(replayed := StringIO()))
    (folder / "replayed.jsonl").write_text(replayed.getvalue())
    save("openapi.json", Client().get("/api/v1/openapi.json").json())
    (folder / "offered.txt").write_text("\n".join(surface.offered()) + "\n")
    names = (f"{name} {' '.join(given)}".strip() for name, given in surface.python_names().items())
    (folder / "python.txt").write_text("\n".join(names) + "\n")
    (folder / "bot.py").write_text(re.search(r"```python\n(.+?)```", Path("docs/api.md").read_text(), re.DOTALL)[1])
    site = {
        "now": datetime.now(UTC).isoformat(),
        "migrations": {app: name for app, name in MigrationLoader(None).graph.leaf_nodes() if app in OUR_APPS},
        "games": story.games,
        "tokens": {name: person.token for name, person in story.people.items()},
        "login": {"name": "Caio", "password": PASSWORD, "cookie": story.browser.cookies["sessionid"].value},
    }
    (folder / "site.json").write_text(json.dumps(site, ensure_ascii=False, indent=2) + "\n")


def main(folder):
    from django.core.management import call_command
    from django.test.utils import setup_test_environment

    with tempfile.TemporaryDirectory() as data:
        os.environ.update(UNO_DATA_DIR=data, UNO_SECRET_KEY=SECRET_KEY, UNO_RATE_LIMITS="off", DATABASE_URL="")
        os.environ.update(REDIS_URL="", DJANGO_SETTINGS_MODULE="unosite.settings")
        django.setup()
        setup_test_environment()
        call_command("migrate", verbosity=0)
        start = datetime.now(UTC).replace(microsecond=0) - timedelta(days=1)
        with time_machine.travel(start, tick=False) as traveller:
            story = Story(traveller)
            the_past(story)
            the_present(story)
            write(folder, story)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
